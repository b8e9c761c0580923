#include "compiler/pass/host/LibraryCalls.h"

#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/host/MpiCalls.h"
#include "compiler/roles/Roles.h"

namespace ompxray::pass {
using namespace llvm;

namespace {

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

bool checkLibraryCall(CallBase &Call, HookCaller Hook) {
  // A call of a function with no prototype has another type than its callee.
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee || Call.isMustTailCall())
    return false;
  const StringRef Roles = roles::ofLibraryFunction(Callee->getName());
  if (!fits(Call, Roles))
    return checkMpiCall(Call, Callee->getName(), Hook);
  checkPlainCall(Call, Roles, Hook);
  return true;
}

} // namespace ompxray::pass
