#include "compiler/gcc/Calls.h"

#include "compiler/gcc/FortranCalls.h"
#include "compiler/gcc/References.h"
#include "compiler/roles/Mpi.h"

namespace ompxray::plugin {
namespace {

using layout::RaceStep;

tree integer(int Value) { return build_int_cst(integer_type_node, Value); }

bool isPointerAt(const gcall *Call, unsigned Index) {
  return Index < gimple_call_num_args(Call) &&
         POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(Call, Index)));
}

void replaceArgument(gcall *Call, unsigned Index, Inserter &At, tree Word) {
  gimple_call_set_arg(
      Call, Index,
      At.value(fold_convert(TREE_TYPE(gimple_call_arg(Call, Index)), Word)));
  update_stmt(Call);
}

/// Returns the size that the call may use, after giving it the address.
tree checkRange(gcall *Call, unsigned Index, tree Size, std::uint64_t Flags,
                std::uint32_t RaceFlags, bool InKernel) {
  tree Pointer = gimple_call_arg(Call, Index);
  Inserter At(Call);
  if (!InKernel) {
    if (Flags & layout::Reads)
      At.call(Flags & layout::DefersUse ? "gcc_host_copy" : "gcc_host_load",
              {At.asWord(Pointer), At.asWord(Size)});
    if (Flags & layout::Writes)
      At.call("gcc_host_store",
              {At.asWord(Pointer), At.asWord(Size), word(0), word(0)});
    return Size;
  }
  const Origin From = originOf(Pointer);
  const SiteFacts Facts{
      .Size = RaceFlags & layout::RaceAtomic ? tree_to_uhwi(Size) : 0,
      .Flags = Flags | From.flags(),
      .RaceFlags =
          RaceFlags | (Flags & layout::Writes ? layout::RaceWrites : 0U)};
  tree Both = At.call(
      "gcc_range",
      {accessSite(Call, Facts), From.Base, At.asWord(Pointer), At.asWord(Size)},
      pairType());
  if (!(Facts.Flags & gcc::IsLocal))
    replaceArgument(Call, Index, At, At.part(Both, REALPART_EXPR));
  return At.part(Both, IMAGPART_EXPR);
}

bool checkCopyOrFill(gcall *Call, std::string_view Name, bool InKernel) {
  const bool Copies = roles::matches("(__)?mem(cpy|move|pcpy)(_chk)?", Name);
  if ((!Copies && !roles::matches("(__)?memset(_chk)?", Name)) ||
      !isPointerAt(Call, 0) || gimple_call_num_args(Call) < 3)
    return false;
  tree Size = gimple_call_arg(Call, 2);
  if (Copies)
    Size = checkRange(Call, 1, Size,
                      layout::Reads | layout::DefersUse | gcc::OnlyCopies, 0,
                      InKernel);
  Size = checkRange(Call, 0, Size, layout::Writes, 0, InKernel);
  if (InKernel) {
    Inserter At(Call);
    replaceArgument(Call, 2, At, Size);
  }
  if (Copies)
    noteCopy(Call, gimple_call_arg(Call, 0), gimple_call_arg(Call, 1), Size,
             InKernel);
  return true;
}

/// GCC makes a loop of a load and a compare-and-exchange for an update that the
/// processor lacks. The results of those two tell the program nothing.
bool checkAtomic(gcall *Call, const std::string &Name, bool InKernel,
                 const Tokens &Unset) {
  const bool IsInternal =
      gimple_call_internal_p(Call, IFN_ATOMIC_COMPARE_EXCHANGE);
  if ((!IsInternal &&
       !roles::matches("__(atomic|sync)_.*_(1|2|4|8|16)", Name)) ||
      !isPointerAt(Call, 0))
    return false;
  const std::uint64_t Size = IsInternal
                                 ? tree_to_uhwi(gimple_call_arg(Call, 3)) & 0xff
                                 : std::stoul(Name.substr(Name.rfind('_') + 1));
  const bool Loads = Name.starts_with("__atomic_load"),
             Stores = Name.starts_with("__atomic_store");
  tree Result = gimple_call_lhs(Call);
  use_operand_p Use = nullptr;
  gimple *User = nullptr;
  const bool IsOfLoop =
      IsInternal || Name.find("compare") != std::string::npos ||
      (Loads && Result && TREE_CODE(Result) == SSA_NAME &&
       single_imm_use(Result, &Use, &User) && is_a<gphi *>(User));
  checkRange(Call, 0, word(Size),
             layout::IsAtomic | (Stores ? 0U : layout::Reads) |
                 (Loads ? 0U : layout::Writes) |
                 (Result && !IsOfLoop ? 0U : layout::DefersUse),
             layout::RaceAtomic | (Loads || Stores ? 0U : layout::RaceUpdates) |
                 (Result && !IsOfLoop ? layout::RaceAcquires : 0U),
             InKernel);
  const unsigned Operand = IsOfLoop ? 2 : 1;
  if (tree Token = Loads || Operand >= gimple_call_num_args(Call)
                       ? word(0)
                       : Unset.of(gimple_call_arg(Call, Operand));
      !integer_zerop(Token))
    Inserter(Call, Inserter::After)
        .call("gcc_updated",
              {InKernel ? accessSite(Call, {}) : null_pointer_node,
               gimple_call_arg(Call, 0), word(Size), Token});
  return true;
}

/// What orders the iterations of a kernel's loop, or excuses their accesses.
void markSynchronization(gcall *Call, std::string_view Name) {
  static constexpr std::pair<const char *, RaceStep> Steps[] = {
      {"GOMP_critical(_name)?_start|omp_set(_nest)?_lock_?", RaceStep::Lock},
      {"GOMP_critical(_name)?_end|omp_unset(_nest)?_lock_?", RaceStep::Unlock},
      {"GOMP_atomic_start", RaceStep::ReduceBegin},
      {"GOMP_atomic_end", RaceStep::ReduceEnd},
      {"__sync_synchronize|__atomic_thread_fence", RaceStep::Flush},
      {"GOMP_(task.*|ordered_.*|doacross_.*)|omp_test(_nest)?_lock_?",
       RaceStep::Task}};
  for (const auto &[Pattern, Step] : Steps)
    if (roles::matches(Pattern, Name)) {
      Inserter At(Call);
      At.call("gcc_step",
              {word(static_cast<std::uint64_t>(Step)),
               isPointerAt(Call, 0) ? At.asWord(gimple_call_arg(Call, 0))
                                    : word(1)});
    }
}

bool checkMpiCall(gcall *Call, std::string_view Name) {
  const auto Callee = roles::mpiFunctionNamed(Name);
  if (!Callee || Callee->Roles.find_first_not_of('-') == std::string::npos)
    return Callee.has_value();
  const bool ByReference = Callee->Binding & mpi::ByReference;
  const std::size_t Count = Callee->Roles.size(),
                    Status = Callee->Roles.find_first_of("zZ");
  if (gimple_call_num_args(Call) < Count + ByReference)
    return false;
  for (unsigned Index = 0; Index < Count + ByReference; ++Index)
    if (!isPointerAt(Call, Index) &&
        (ByReference || Index == Status ||
         !INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(Call, Index)))))
      return false;

  tree Words = create_tmp_var(build_array_type_nelts(wordType(), Count + 1),
                              "ompxray_words");
  TREE_ADDRESSABLE(Words) = 1;
  const auto WordAt = [Words](std::size_t Index) {
    return build4(ARRAY_REF, wordType(), Words, size_int(Index), nullptr,
                  nullptr);
  };
  const std::vector<tree> Arguments{text(Callee->description()),
                                    build_fold_addr_expr(Words),
                                    integer(static_cast<int>(Callee->Binding))};
  {
    Inserter At(Call);
    for (std::size_t Index = 0; Index < Count + ByReference; ++Index)
      At.add(gimple_build_assign(WordAt(Index),
                                 At.asWord(gimple_call_arg(Call, Index))));
    At.call("mpi_call", Arguments);
    if (Status != std::string::npos)
      replaceArgument(Call, Status, At, At.value(WordAt(Status)));
  }
  if (!ByReference && !gimple_call_lhs(Call) &&
      INTEGRAL_TYPE_P(gimple_call_return_type(Call))) {
    gimple_call_set_lhs(Call, make_ssa_name(gimple_call_return_type(Call)));
    update_stmt(Call);
  }
  Inserter At(Call, Inserter::After);
  if (!ByReference)
    At.add(gimple_build_assign(
        WordAt(Count),
        gimple_call_lhs(Call) ? At.asWord(gimple_call_lhs(Call)) : word(0)));
  At.call("mpi_returned", Arguments);
  return true;
}

bool checkLibraryCall(gcall *Call, std::string_view Name) {
  const std::string_view Roles = roles::ofLibraryFunction(Name);
  const bool Fills = Roles.find('F') != std::string_view::npos;
  if (Roles.empty() || gimple_call_num_args(Call) < Roles.size() ||
      (Fills && !INTEGRAL_TYPE_P(gimple_call_return_type(Call))))
    return false;
  for (unsigned Index = 0; Index < Roles.size(); ++Index)
    if (Roles[Index] != '-' &&
        isPointerAt(Call, Index) == (Roles[Index] == 'n'))
      return false;
  if (Fills && !gimple_call_lhs(Call)) {
    gimple_call_set_lhs(Call, make_ssa_name(gimple_call_return_type(Call)));
    update_stmt(Call);
  }
  Inserter At(Call, Fills ? Inserter::After : Inserter::Before);
  tree Size = word(1);
  for (unsigned Index = 0; Index < Roles.size(); ++Index)
    if (Roles[Index] == 'n')
      Size = fold_build2(MULT_EXPR, wordType(), Size,
                         At.asWord(Fills && Index == Roles.rfind('n')
                                       ? gimple_call_lhs(Call)
                                       : gimple_call_arg(Call, Index)));
  if (const std::size_t Index = Roles.find_first_of("CWFX");
      Index != std::string_view::npos)
    At.call("host_library",
            {gimple_call_arg(Call, Index), Size,
             integer(Roles[Index] == 'C' || Roles[Index] == 'X'),
             integer(Roles[Index] != 'C')});
  else
    At.call("host_compare",
            {gimple_call_arg(Call, 0), gimple_call_arg(Call, 1), Size});
  return true;
}

/// Code of another file may not be rebuilt, and write through what it is given.
void noteEscapes(gcall *Call, std::string_view Name) {
  tree Callee = gimple_call_fndecl(Call);
  if ((Callee && (!DECL_EXTERNAL(Callee) || (fndecl_built_in_p(Callee) &&
                                             !stdarg_p(TREE_TYPE(Callee))))) ||
      roles::matches("(GOMP|GOACC|omp|acc|ompxray|ompx|__cxa|_Unwind)_.*|_Z[nd]"
                     ".*|.*printf.*",
                     Name))
    return;
  tree Parameter = TYPE_ARG_TYPES(gimple_call_fntype(Call));
  for (unsigned Index = 0; Index < gimple_call_num_args(Call);
       ++Index, Parameter = Parameter ? TREE_CHAIN(Parameter) : nullptr) {
    tree Given = gimple_call_arg(Call, Index),
         Variable =
             isPointerAt(Call, Index) ? originOf(Given).variable() : nullptr;
    if (!isPointerAt(Call, Index) || integer_zerop(Given) ||
        (Variable && (!DECL_P(Variable) || DECL_ARTIFICIAL(Variable) ||
                      TREE_CODE(Variable) == CONST_DECL)))
      continue;
    const bool IsConstant = Parameter &&
                            POINTER_TYPE_P(TREE_VALUE(Parameter)) &&
                            TYPE_READONLY(TREE_TYPE(TREE_VALUE(Parameter)));
    tree Address = gimple_call_fn(Call);
    if (Callee)
      TREE_ADDRESSABLE(Callee) = 1;
    Inserter(Call).call(IsConstant ? "host_escape_const" : "host_escape",
                        {Given, TREE_CODE(Address) == OBJ_TYPE_REF
                                    ? OBJ_TYPE_REF_EXPR(Address)
                                    : Address});
  }
}

std::string linkerNameOf(const gcall *Call) {
  tree Callee = gimple_call_fndecl(Call);
  std::string Name =
      Callee ? IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(Callee)) : "";
  for (const std::string_view Prefix : {"*", "__builtin_"})
    if (Name.starts_with(Prefix))
      Name.erase(0, Prefix.size());
  return Name;
}

} // namespace

void noteCopy(gimple *Statement, tree Into, tree From, tree Size,
              bool InKernel) {
  Inserter At(Statement, Inserter::After);
  At.call("gcc_copied",
          {InKernel ? accessSite(Statement, {}) : null_pointer_node,
           At.asWord(Into), At.asWord(From), At.asWord(Size)});
}

void checkCall(gcall *Call, bool InKernel, const Tokens &Unset) {
  const std::string Name = linkerNameOf(Call);
  if (checkAtomic(Call, Name, InKernel, Unset) ||
      gimple_call_internal_p(Call) || checkCopyOrFill(Call, Name, InKernel) ||
      checkFortranCall(Call, Name, InKernel))
    return;
  if (InKernel)
    markSynchronization(Call, Name);
  else if (!checkMpiCall(Call, Name) && !checkLibraryCall(Call, Name))
    noteEscapes(Call, Name);
}

} // namespace ompxray::plugin
