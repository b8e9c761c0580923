#include "LibraryCalls.h"

#include "Accesses.h"
#include "MpiRoles.h"

#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

struct LibraryFunction {
  /// A regular expression.
  const char *Name;
  /// A letter for each argument. It copies from C, writes to W, and does both
  /// with X. It fills F, as far as its result says. It compares the two '='.
  /// The size is the product of each n; F takes the result for the last. '-' is
  /// anything else.
  const char *Roles;
};

constexpr LibraryFunction LibraryFunctions[] = {
    {"write|pwrite(64)?|send(to)?", "-Cn"},
    {"read|pread(64)?|recv(from)?|__(read|pread|pread64|recv)_chk", "-Fn"},
    {"fwrite(_unlocked)?", "Cnn"},
    {"fread(_unlocked)?", "Fnn"},
    {"__fread_chk", "F-nn"},
    {"memcmp|bcmp", "==n"},
    {"memset|__memset_chk", "W-n"},
    {"qsort(_r)?", "Xnn"},
    // std::ostream::write and std::istream::read.
    {"_ZNSo5writeEPKcl", "-Cn"},
    {"_ZNSi4readEPcl", "-Wn"},
    {"_FortranAioOutputAscii", "-Cn"},
    {"_FortranAioInputAscii", "-Wn"},
};

/// Of the C binding, less "MPI_". MpiRoles.h explains the letters.
constexpr LibraryFunction MpiFunctions[] = {
    {"[bsr]?send", "Sctp-C"},
    {"recv", "Rctp-C"},
    {"sendrecv", "Sctp-Rctp-C"},
    {"sendrecv_replace", "Xctp-p-C"},
    {"bcast", "BctrC"},
    {"reduce", "Sgct-rC"},
    {"allreduce|scan", "SRct-C"},
    {"gather", "SctgntrC"},
    {"gatherv", "SctgvdtrC"},
    {"scatter", "sntRctrC"},
    {"scatterv", "svdtRctrC"},
    {"allgather", "SctRntC"},
    {"allgatherv", "SctRvdtC"},
    {"alltoall", "SntRntC"},
    {"alltoallv", "SvdtRvdtC"},
    {"pack", "Sct---C"},
    {"unpack", "---RctC"},
    {"file_write(_all|_shared|_ordered)?", "-Sct"},
    {"file_write_at(_all)?", "--Sct"},
    {"file_read(_all|_shared|_ordered)?", "-Rct"},
    {"file_read_at(_all)?", "--Rct"},
    {"wait", "W"},
    {"waitall", "#W"},
    {"test", "T"},
    {"test(all|any|some)|wait(any|some)", "#T"},
    {"start", "A"},
    {"startall", "#A"},
    {"type_commit", "F"},
};

StringRef rolesIn(ArrayRef<LibraryFunction> Table, StringRef Name) {
  thread_local StringMap<Regex> Compiled;
  for (const auto &[Pattern, Roles] : Table)
    if (Compiled.try_emplace(Pattern, ("^(" + Twine(Pattern) + ")$").str())
            .first->second.match(Name))
      return Roles;
  return "";
}

bool fits(const CallBase &Call, StringRef Roles) {
  return !Roles.empty() && Call.arg_size() >= Roles.size() &&
         (!Roles.contains('F') || Call.getType()->isIntegerTy()) &&
         all_of(enumerate(Roles), [&Call](const auto &Role) {
           const Type *Of = Call.getArgOperand(Role.index())->getType();
           return Role.value() == '-' ||
                  (Role.value() == 'n' ? Of->isIntegerTy() : Of->isPointerTy());
         });
}

void checkPlainCall(CallBase &Call, StringRef Roles, HookCaller Hook) {
  Instruction *Before = Roles.contains('F') ? afterReturnOf(Call) : &Call;
  IRBuilder<> At(Before);
  Value *Size = At.getInt64(1);
  for (const auto &[Index, Role] : enumerate(Roles))
    if (Role == 'n')
      Size = At.CreateMul(
          Size, At.CreateSExt(Roles.contains('F') && Index == Roles.rfind('n')
                                  ? &Call
                                  : Call.getArgOperand(Index),
                              At.getInt64Ty()));

  if (Roles.contains('='))
    return Hook(Before, "host_compare",
                {Call.getArgOperand(0), Call.getArgOperand(1), Size});
  for (const StringRef Alike : {"CX", "WFX"})
    if (const size_t Index = Roles.find_first_of(Alike);
        Index != StringRef::npos)
      Hook(Before, "host_library",
           {Call.getArgOperand(Index), Size, At.getInt32(Alike.contains('W'))});
}

/// Empty for any other function.
std::string mpiRolesOf(StringRef LinkerName, uint32_t &Binding) {
  const std::string Lower = LinkerName.lower();
  StringRef Name = Lower;
  if (!Name.consume_front("mpi_") && !Name.consume_front("pmpi_"))
    return {};
  if (Name.consume_back("_f08ts_"))
    Binding = mpi::ByReference | mpi::HasDescriptors;
  else if (Name.consume_back("_f08_") || Name.consume_back("_"))
    Binding = mpi::ByReference;
  const bool HasWideCounts = Name.consume_back("_c");
  const bool IsPersistent = Name.consume_back("_init");
  std::string Roles = rolesIn(MpiFunctions, Name).str();
  if (Roles.empty() && Name.consume_front("i")) {
    Roles = rolesIn(MpiFunctions, Name).str();
    Roles += Roles.empty() ? "" : "Q";
  }
  // A persistent collective has an info argument before its request.
  if (IsPersistent && !Roles.empty())
    Roles += StringRef(Roles).contains('p') ? "P" : "-P";
  return HasWideCounts && StringRef(Roles).contains('v') ? "" : Roles;
}

bool checkMpiCall(CallBase &Call, StringRef Name, HookCaller Hook) {
  uint32_t Binding = 0;
  const std::string Roles = mpiRolesOf(Name, Binding);
  if (Roles.empty() || Call.arg_size() < Roles.size() ||
      !all_of(Call.args(), [](const Use &Given) {
        return Given->getType()->isIntOrPtrTy();
      }))
    return false;
  IRBuilder<> At(&*Call.getFunction()->getEntryBlock().begin());
  Type *Word = At.getInt64Ty();
  Value *Words = At.CreateAlloca(ArrayType::get(Word, Roles.size()));
  At.SetInsertPoint(&Call);
  for (size_t Index = 0; Index < Roles.size(); ++Index) {
    Value *Given = Call.getArgOperand(Index);
    const bool IsPointer = Given->getType()->isPointerTy();
    if (Roles[Index] == 't' && IsPointer && !(Binding & mpi::ByReference))
      Binding |= mpi::HasWideHandles;
    At.CreateStore(IsPointer ? At.CreatePtrToInt(Given, Word)
                             : At.CreateSExt(Given, Word),
                   At.CreateConstGEP1_64(Word, Words, Index));
  }
  const std::array<Value *, 3> Arguments{
      At.CreateGlobalString(Roles, "ompxray_roles"), Words,
      At.getInt32(Binding)};
  Hook(&Call, "mpi_call", Arguments);
  Hook(afterReturnOf(Call), "mpi_returned", Arguments);
  return true;
}

} // namespace

bool checkLibraryCall(CallBase &Call, HookCaller Hook) {
  // A call of a function with no prototype has another type than its callee.
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee || Call.isMustTailCall())
    return false;
  const StringRef Roles = rolesIn(LibraryFunctions, Callee->getName());
  if (!fits(Call, Roles))
    return checkMpiCall(Call, Callee->getName(), Hook);
  checkPlainCall(Call, Roles, Hook);
  return true;
}

} // namespace ompxray::pass
