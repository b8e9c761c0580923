#include "compiler/pass/common/Sources.h"

#include "Layout.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

bool isWorthNaming(const DILocation &Where) {
  return Where.getLine() != 0 &&
         !isInNamespaceStd(Where.getScope()->getSubprogram()->getLinkageName());
}

} // namespace

std::string pathOf(const DILocation &Where) {
  const DICompileUnit *Unit = Where.getScope()->getSubprogram()->getUnit();
  SmallString<256> Path = Where.getFilename();
  if (sys::path::is_relative(Path) &&
      (sys::path::is_absolute(Unit->getFilename()) ||
       Where.getDirectory() != Unit->getDirectory())) {
    Path = Where.getDirectory();
    sys::path::append(Path, Where.getFilename());
  }
  return Path.str().str();
}

const DILocation *locationOf(const Instruction &Step) {
  const auto HasLine = [](const Instruction *Other) {
    return Other && Other->getDebugLoc() && Other->getDebugLoc().getLine() != 0;
  };
  if (HasLine(&Step))
    return Step.getDebugLoc();
  for (const User *By : Step.users())
    if (const auto *Other = dyn_cast<Instruction>(By); HasLine(Other))
      return Other->getDebugLoc();
  for (const Instruction *Next = &Step; Next; Next = Next->getNextNode())
    if (HasLine(Next))
      return Next->getDebugLoc();
  return Step.getDebugLoc();
}

unsigned columnOf(const Instruction &Step) {
  return Step.getDebugLoc() && !isa<CallBase>(Step)
             ? Step.getDebugLoc().getCol()
             : 0;
}

DenseMap<const Value *, StringRef> describedNamesIn(Function &Code) {
  DenseMap<const Value *, StringRef> Names;
  for (Instruction &Step : instructions(Code))
    for (const DbgVariableRecord &Record :
         filterDbgVars(Step.getDbgRecordRange()))
      if (Record.isAddressOfVariable() || Record.isDbgAssign())
        Names[Record.getAddress()] = Record.getVariable()->getName();
  return Names;
}

bool isInNamespaceStd(StringRef LinkerName) {
  static const Regex Qualified("^_Z(N[KRO]*)?(S[tabsiod]|9__gnu_cxx)");
  return Qualified.match(LinkerName);
}

StringRef kernelNameOf(const Function &Code) {
  static const Regex Kernel("^__omp_offloading_.*_l[0-9]+(_[0-9]+)?");
  SmallVector<StringRef, 2> Groups;
  return Kernel.match(Code.getName(), &Groups) ? Groups[0] : StringRef();
}

std::string sourceNameOf(const Function &Code) {
  if (Code.getName().starts_with("__kmpc_"))
    return "the OpenMP runtime";
  return kernelNameOf(Code).empty() ? demangle(Code.getName().split('.').first)
                                    : "a part of their region";
}

Constant *SourceTable::pointerTo(Constant *Contents) {
  auto *Global =
      new GlobalVariable(Unit, Contents->getType(), true,
                         GlobalValue::PrivateLinkage, Contents, "ompxray_data");
  return ConstantExpr::getPointerBitCastOrAddrSpaceCast(
      Global, PointerType::get(Unit.getContext(), 0));
}

Constant *SourceTable::describeLocal(StringRef Name, Type &Of, uint64_t Size) {
  const auto SizeOf = [this](Type *Any) {
    return Unit.getDataLayout().getTypeAllocSize(Any).getKnownMinValue();
  };
  Type *Element = &Of, *Word = Type::getInt64Ty(Unit.getContext());
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  return ConstantStruct::getAnon(
      {text(Name), ConstantInt::get(Word, Size ? Size : SizeOf(&Of)),
       ConstantInt::get(Word, Element == &Of ? 0 : SizeOf(Element))});
}

Constant *SourceTable::text(StringRef Text) {
  Constant *&Known = Texts[Text];
  if (!Known)
    Known = pointerTo(ConstantDataArray::getString(Unit.getContext(), Text));
  return Known;
}

Constant *SourceTable::place(const DILocation *Where, uint32_t Kernel,
                             StringRef Link) {
  while (Where && Where->getInlinedAt() && !isWorthNaming(*Where))
    Where = Where->getInlinedAt();
  if (Constant *Known = Places.lookup({Where, Kernel, Link}))
    return Known;
  LLVMContext &Context = Unit.getContext();
  const StringRef Function =
      Where ? Where->getScope()->getSubprogram()->getName() : "";
  // What an outlined region is inlined into is the compiler's own work.
  const bool IsRegion =
      Function.starts_with("__omp_") || Function.contains("omp_outlined");
  Constant *Caller =
      Where && Where->getInlinedAt() && !IsRegion
          ? place(Where->getInlinedAt(), Kernel, "")
          : ConstantPointerNull::get(PointerType::get(Context, 0));
  Type *Number = Type::getInt32Ty(Context);
  return Places[{Where, Kernel, Link}] = pointerTo(ConstantStruct::getAnon(
             {text(Where ? pathOf(*Where) : ""), text(IsRegion ? "" : Function),
              text(Link), Caller,
              ConstantInt::get(Number,
                               Where ? layout::packedLine(Where->getLine(),
                                                          Where->getColumn())
                                     : 0),
              ConstantInt::get(Number, Kernel)}));
}

Constant *SourceTable::placeOf(const Instruction &Step, StringRef Link) {
  const StringRef Kernel = kernelNameOf(*Step.getFunction());
  const DILocation *Where = locationOf(Step);
  if (Where)
    Where = DILocation::get(Unit.getContext(), Where->getLine(), columnOf(Step),
                            Where->getScope(), Where->getInlinedAt());
  return place(
      Where,
      Kernel.empty() ? 0 : layout::kernelIdOf(Kernel.data(), Kernel.size()),
      Link);
}

} // namespace ompxray::pass
