#include "compiler/pass/host/MpiCalls.h"

#include "compiler/pass/common/Accesses.h"
#include "compiler/roles/Mpi.h"

namespace ompxray::pass {
using namespace llvm;

namespace {

/// Fortran adds ierror, and the length of any string.
bool hasMpiArguments(const CallBase &Call, size_t Count, bool IsFortran) {
  if (IsFortran)
    return Call.arg_size() > Count &&
           std::all_of(Call.arg_begin(), Call.arg_begin() + Count + 1,
                       [](const Use &Given) {
                         return Given->getType()->isPointerTy();
                       });
  return Call.arg_size() == Count && Call.getType()->isIntegerTy() &&
         all_of(Call.args(), [](const Use &Given) {
           return Given->getType()->isIntOrPtrTy();
         });
}

} // namespace

bool checkMpiCall(CallBase &Call, StringRef LinkerName, HookCaller Hook) {
  const auto Callee = roles::mpiFunctionNamed(LinkerName);
  if (!Callee)
    return false;
  const std::string &Roles = Callee->Roles;
  if (Roles.find_first_not_of('-') == std::string::npos)
    return true;
  const bool IsFortran = Callee->Binding & mpi::ByReference;
  const size_t Status = Roles.find_first_of("zZ");
  if (!hasMpiArguments(Call, Roles.size(), IsFortran) ||
      (Status != std::string::npos &&
       !Call.getArgOperand(Status)->getType()->isPointerTy()))
    return false;

  IRBuilder<> At(&*Call.getFunction()->getEntryBlock().begin());
  Type *Word = At.getInt64Ty();
  Value *Words = At.CreateAlloca(ArrayType::get(Word, Roles.size() + 1));
  const auto WordAt = [&](size_t Index) {
    return At.CreateConstGEP1_64(Word, Words, Index);
  };
  const auto Store = [&](Value *Given, size_t Index) {
    At.CreateStore(Given->getType()->isPointerTy()
                       ? At.CreatePtrToInt(Given, Word)
                       : At.CreateSExt(Given, Word),
                   WordAt(Index));
  };
  At.SetInsertPoint(&Call);
  for (size_t Index = 0; Index < Roles.size() + IsFortran; ++Index)
    Store(Call.getArgOperand(Index), Index);

  const std::array<Value *, 3> Arguments{
      At.CreateGlobalString(Callee->description(), "ompxray_roles"), Words,
      At.getInt32(Callee->Binding)};
  Hook(&Call, "mpi_call", Arguments);
  if (Status != std::string::npos)
    Call.setArgOperand(Status, At.CreateLoad(At.getPtrTy(), WordAt(Status)));

  Instruction *After = afterReturnOf(Call);
  At.SetInsertPoint(After);
  if (!IsFortran)
    Store(&Call, Roles.size());
  Hook(After, "mpi_returned", Arguments);
  return true;
}

} // namespace ompxray::pass
