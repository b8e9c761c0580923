#include "compiler/gcc/FortranCalls.h"

#include "compiler/gcc/Emit.h"
#include "compiler/roles/Roles.h"

namespace ompxray::plugin {
namespace {

/// By a pattern for the name less "_gfortran_". The letters are those of
/// flang's table, compiler/pass/fortran/FortranLibrary.def. A routine with a
/// mask does not read all elements, and has no row. A result that the routine
/// allocates has no data yet.
constexpr roles::Function FortranRoutines[] = {
    {"transfer_array", "-W"},
    {"transfer_array_write", "-P"},
    {"internal_pack", "I"},
    {"internal_unpack", "O"},
    {"arandom_r[0-9]+", "W"},
    {"matmul_.*", "WRR"},
    {"(sum|product|m(in|ax)val|m(in|ax)loc[01]|findloc[01]|norm2|parity|iall|"
     "iany|iparity|all|any|count)_.*",
     "WR"},
    {"(cshift|eoshift)[0-9].*|spread(_char4?)?|transpose.*", "WC"},
    {"reshape.*", "WF"},
    {"(un)?pack(_char4?)?", "W-R"},
};

/// transfer_real(statement, address, kind), and its kin. A string has its
/// length in place of a kind.
void checkScalarItem(gcall *Call, std::string_view Name) {
  Inserter At(Call);
  const bool IsOutput = Name.ends_with("_write");
  tree Size =
      fold_build2(MULT_EXPR, wordType(), At.asWord(gimple_call_arg(Call, 2)),
                  word(Name.starts_with("transfer_complex") ? 2 : 1));
  At.call("gcc_item", {gimple_call_arg(Call, 1), Size, word(IsOutput)});
}

} // namespace

bool checkFortranCall(gcall *Call, std::string_view Name, bool InKernel) {
  constexpr std::string_view Prefix = "_gfortran_";
  // An assignment deallocates an array of another shape, although realloc may
  // keep its place.
  if (isFortran() && !InKernel && Name == "realloc")
    Inserter(Call).call("gcc_reallocation", {gimple_call_arg(Call, 0)});
  if (!Name.starts_with(Prefix))
    return false;
  Name.remove_prefix(Prefix.size());
  if (roles::matches("transfer_(integer|real|complex|logical|array)_write",
                     Name))
    Inserter(Call).call(
        "gcc_output",
        {gimple_call_arg(Call, 0), gimple_call_arg(Call, 1),
         Name == "transfer_array_write"
             ? word(0)
             : fold_convert(wordType(), gimple_call_arg(Call, 2))});
  if (roles::matches(
          "transfer_(integer|real|complex|logical|character)(128)?(_write)?",
          Name))
    checkScalarItem(Call, Name);
  else if (!InKernel && roles::matches("st_set_nml_var|random_r[0-9]+", Name))
    Inserter(Call).call(
        "host_escape",
        {gimple_call_arg(Call, Name.starts_with("st_")), null_pointer_node});
  const std::string_view Roles = roles::rolesIn(FortranRoutines, Name);
  for (std::size_t Index =
           std::min<std::size_t>(Roles.size(), gimple_call_num_args(Call));
       Index-- > 0;) {
    const std::size_t Use = std::string_view("RCWIOAPF").find(Roles[Index]);
    if (Use == std::string_view::npos ||
        !POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(Call, Index))))
      continue;
    Inserter(Call, Roles[Index] == 'F' ? Inserter::After : Inserter::Before)
        .call("gcc_array", {InKernel ? accessSite(Call, {}) : null_pointer_node,
                            gimple_call_arg(Call, Index), word(Use),
                            gimple_call_arg(Call, 0)});
  }
  return true;
}

} // namespace ompxray::plugin
