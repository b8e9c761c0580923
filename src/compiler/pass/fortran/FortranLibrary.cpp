#include "compiler/pass/fortran/FortranLibrary.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Regex.h>

namespace ompxray::pass {
using namespace llvm;
using fortran::ArrayUse;

namespace {

struct Routine {
  /// A regular expression for the name, less "_FortranA".
  const char *Name;
  /// A letter for each argument: Read, Copy, Write, copy In, copy Out, Assign
  /// from, Put out, or '-'. M is an optional mask, which leaves open which
  /// elements of the rest are read.
  const char *Roles;
};

/// The first that matches counts.
constexpr Routine Routines[] = {
    {"Assign(Temporary|ExplicitLengthCharacter|Polymorphic)?", "WA"},
    {"ShallowCopyDirect", "WA"},
    {"CopyInAssign", "-I"},
    {"CopyOutAssign", "O"},
    {"(Allocatable|Pointer)AllocateSource", "-A"},
    {"ShallowCopy|Reshape|[CE]o?shift(Vector)?|Spread|Transpose|Transfer(Size)"
     "?",
     "-C"},
    {"Pack|Unpack", "--R"},
    {"RandomNumber", "W"},
    {"(Sum|Product|IAll|IAny|IParity|M..val)Dim", "-R---M"},
    {"(All|Any|Count|Parity|Norm2)Dim", "-R"},
    {"M..valCharacter", "-R--M"},
    {"(Sum|Product|M..val)(Integer|Unsigned|Real)[0-9]+|I(All|Any|Parity)[0-9]"
     "+",
     "R---M"},
    {"Cpp(Sum|Product)Complex[0-9]+", "-R---M"},
    {"All|Any|Count|Parity|Norm2_[0-9]+", "R"},
    {"M..locDim", "-R----M"},
    {"M..loc.+", "-R---M"},
    {"Findloc", "-R----M"},
    {"FindlocDim", "-R-----M"},
    {"DotProduct.+", "RR"},
    {"Matmul(Transpose)?Direct.*", "WRR"},
    {"CppDotProduct.+|Matmul.*", "-RR"},
    {"ioOutput(Descriptor|DerivedType)", "-P"},
    {"ioInput(Descriptor|DerivedType)", "-W"},
};

StringRef rolesOf(const CallBase &Call) {
  StringRef Name =
      Call.getCalledFunction() ? Call.getCalledFunction()->getName() : "";
  if (Name.consume_front("_FortranA"))
    for (const auto &[Pattern, Roles] : Routines)
      if (Regex(("^(" + Twine(Pattern) + ")$").str()).match(Name))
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
        StringRef("RCWIOAP").find(Roles[Index] == 'M' ? 'R' : Roles[Index]);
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
