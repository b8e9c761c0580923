#include "compiler/pass/host/Registration.h"

#include "Layout.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/common/Updates.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <set>

using namespace llvm;

namespace ompxray::pass {
namespace {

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

void addRegistration(Module &Unit, ArrayRef<Assignment> Assigned) {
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
  std::vector<Constant *> Assignments;
  for (const auto &[Kernel, Variable, By, IsReduced] : Assigned) {
    const auto *Store = dyn_cast<StoreInst>(By);
    Assignments.push_back(ConstantStruct::getAnon(
        {Sources.text(Kernel), Sources.text(Variable), Sources.placeOf(*By),
         Sources.text(IsReduced ? layout::AlreadyReduced
                      : Store   ? reductionOperatorOf(*Store)
                                : "")}));
  }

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
  // Not through llvm.global_ctors: flang puts those into .ctors, which lld
  // leaves unrun. The number is a priority before the program's own.
  auto *Entry = new GlobalVariable(Unit, At.getPtrTy(), false,
                                   GlobalValue::InternalLinkage, Constructor,
                                   "ompxray.constructor");
  Entry->setSection(".init_array.00101");
  Entry->setAlignment(Align(8));
  appendToUsed(Unit, {Entry});
}

} // namespace ompxray::pass
