#include "compiler/pass/host/LibraryCalls.h"

#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/host/MpiCalls.h"

#include <llvm/Support/Regex.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

/// A function copies from C, writes to W, and does both with X. It fills F, as
/// far as its result says. It compares the two '='. The size is the product of
/// each n; F takes the result for the last. '-' is anything else.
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
  const size_t Index = Roles.find_first_of("CWFX");
  Hook(Before, "host_library",
       {Call.getArgOperand(Index), Size,
        At.getInt32(StringRef("CX").contains(Roles[Index])),
        At.getInt32(Roles[Index] != 'C')});
}

} // namespace

StringRef rolesIn(ArrayRef<LibraryFunction> Table, StringRef Name) {
  thread_local StringMap<Regex> Compiled;
  for (const auto &[Pattern, Roles] : Table)
    if (Compiled.try_emplace(Pattern, ("^(" + Twine(Pattern) + ")$").str())
            .first->second.match(Name))
      return Roles;
  return "";
}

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
