#include "Registration.h"

#include "Layout.h"
#include "Sources.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <set>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The captured variable that a step of a region assigns, or empty. clang keeps
/// each in "name.addr": its value, or else its address.
StringRef assignedBy(const Instruction &Step) {
  const Value *Target = nullptr;
  if (const auto *Store = dyn_cast<StoreInst>(&Step);
      Store && !isa<Argument>(Store->getValueOperand()))
    Target = Store->getPointerOperand();
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Step))
    Target = Step.getOperand(0);
  if (const auto *Reference = dyn_cast_or_null<LoadInst>(Target))
    Target = Reference->getPointerOperand();
  StringRef Name = isa_and_nonnull<AllocaInst>(Target) ? Target->getName() : "";
  return Name.consume_back(".addr") ? Name : "";
}

/// From the host's copy of each region, which is the same code.
std::vector<Constant *> assignmentsIn(Module &Unit, SourceTable &Sources) {
  std::vector<Constant *> Assignments;
  std::set<std::pair<StringRef, StringRef>> Seen;
  for (const Function &Code : Unit)
    if (const StringRef Kernel = kernelNameOf(Code); !Kernel.empty())
      for (const Instruction &Step : instructions(Code))
        if (const StringRef Name = assignedBy(Step);
            !Name.empty() && Seen.emplace(Kernel, Name).second)
          Assignments.push_back(
              ConstantStruct::getAnon({Sources.text(Kernel), Sources.text(Name),
                                       Sources.placeOf(Step)}));
  return Assignments;
}

/// Has libomptarget treat the table as a declare target global, which is how
/// the library learns its address. The linker keeps one entry for each binary.
void addTableEntry(Module &Unit, SourceTable &Sources) {
  IRBuilder<> Make(Unit.getContext());
  Constant *Null = ConstantPointerNull::get(Make.getPtrTy());
  const auto Define = [&Unit](Constant *Contents, const Twine &Name) {
    auto *New = new GlobalVariable(Unit, Contents->getType(), false,
                                   GlobalValue::WeakODRLinkage, Contents, Name);
    New->setVisibility(GlobalValue::HiddenVisibility);
    New->setComdat(Unit.getOrInsertComdat(layout::TableName));
    return New;
  };
  Constant *Table = Define(Null, layout::TableName);
  Constant *Name = Sources.text(layout::TableName), *Size = Make.getInt64(8);
#if LLVM_VERSION_MAJOR >= 20
  constexpr StringLiteral Section = "llvm_offload_entries";
  const std::vector<Constant *> Fields{Make.getInt64(0),
                                       Make.getInt16(1),
                                       Make.getInt16(1),
                                       Make.getInt32(0),
                                       Table,
                                       Name,
                                       Size,
                                       Make.getInt64(0),
                                       Null};
#else
  constexpr StringLiteral Section = "omp_offloading_entries";
  const std::vector<Constant *> Fields{Table, Name, Size, Make.getInt64(0)};
#endif
  GlobalVariable *Entry = Define(ConstantStruct::getAnon(Fields),
                                 Twine(layout::TableName) + "_entry");
  Entry->setConstant(true);
  Entry->setSection(Section);
  Entry->setAlignment(Align(1));
  appendToCompilerUsed(Unit, {Entry});
}

Constant *listOf(ArrayRef<Constant *> Elements, SourceTable &Sources) {
  return Elements.empty()
             ? Sources.text("")
             : Sources.pointerTo(ConstantStruct::getAnon(Elements));
}

} // namespace

void addRegistration(Module &Unit) {
  SourceTable Sources(Unit);
  SetVector<Constant *> Kernels;
  bool HasHostVersions = true;
  for (const GlobalVariable &Id : Unit.globals())
    if (StringRef Name = Id.getName();
        Name.consume_front(".") && Name.consume_back(".region_id")) {
      Kernels.insert(Sources.text(Name));
      HasHostVersions &= Unit.getFunction(Name) != nullptr;
    }
  if (!Kernels.empty())
    addTableEntry(Unit, Sources);
  const std::vector<Constant *> Assignments = assignmentsIn(Unit, Sources);

  IRBuilder<> At(Unit.getContext());
  Function *Constructor =
      Function::Create(FunctionType::get(At.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "ompxray.register", Unit);
  At.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Constructor));
  At.CreateCall(
      Unit.getOrInsertFunction("ompxray_register_module", At.getVoidTy(),
                               At.getPtrTy()),
      Sources.pointerTo(ConstantStruct::getAnon(
          {At.getInt64(layout::Version), At.getInt64(Kernels.size()),
           At.getInt64(Assignments.size()),
           listOf(Kernels.getArrayRef(), Sources), listOf(Assignments, Sources),
           At.getInt64(HasHostVersions)})));
  At.CreateRetVoid();
  constexpr int BeforeTheProgramsOwn = 101;
  appendToGlobalCtors(Unit, Constructor, BeforeTheProgramsOwn);
}

} // namespace ompxray::pass
