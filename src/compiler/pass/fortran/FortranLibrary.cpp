#include "compiler/pass/fortran/FortranLibrary.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Regex.h>

namespace ompxray::pass {
using namespace llvm;
using fortran::ArrayUse;

namespace {

StringRef rolesOf(const CallBase &Call) {
  static const std::pair<Regex, StringRef> Routines[] = {
#define OMPXRAY_ROUTINE(Pattern, Roles) {Regex("^(" Pattern ")$"), Roles},
#include "compiler/pass/fortran/FortranLibrary.def"
#undef OMPXRAY_ROUTINE
  };
  StringRef Name =
      Call.getCalledFunction() ? Call.getCalledFunction()->getName() : "";
  if (Name.consume_front("_FortranA"))
    for (const auto &[Pattern, Roles] : Routines)
      if (Pattern.match(Name))
        return Roles;
  return "";
}

} // namespace

std::vector<ArrayArgument> arrayArgumentsOf(CallBase &Call) {
  const StringRef Roles = rolesOf(Call);
  const auto Given = [&Call](size_t Index) {
    return Index < Call.arg_size() &&
                   Call.getArgOperand(Index)->getType()->isPointerTy()
               ? Call.getArgOperand(Index)
               : nullptr;
  };
  IRBuilder<> At(&Call);
  Value *Mask = Given(Roles.find('M'));
  std::vector<ArrayArgument> Arrays;
  for (size_t Index = Roles.size(); Index-- > 0;) {
    Value *Array = Given(Index);
    const size_t Use =
        StringRef("RCWIOAPF").find(Roles[Index] == 'M' ? 'R' : Roles[Index]);
    if (!Array || Use == StringRef::npos)
      continue;
    if (Mask && Array != Mask)
      Array = At.CreateSelect(At.CreateIsNull(Mask), Array,
                              Constant::getNullValue(Array->getType()));
    Arrays.push_back({Array, static_cast<ArrayUse>(Use)});
  }
  return Arrays;
}

} // namespace ompxray::pass
