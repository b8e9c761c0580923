#include "Preparation.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral BorrowedAttribute = "ompxray-borrowed-sanitize-thread";

} // namespace

// ompxray-cc asks clang for line tables, which the device runtime and the
// vendors' math libraries lack. flang's code is known by its names.
bool isProgramsOwn(const Function &Code) {
  const StringRef Name = Code.getName();
  return (Code.getSubprogram() || Name.starts_with("_Q") ||
          Name.starts_with("__omp_offloading_")) &&
         !Name.starts_with(".omp_mapper.") &&
         !Name.contains("_omp_reduction_") &&
         !Name.contains("reduction_func") &&
         !Code.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) &&
         !Code.hasFnAttribute(Attribute::Naked);
}

void prepare(Module &Unit) {
  MDNode *Empty = MDNode::get(Unit.getContext(), {});
  for (Function &Code : Unit) {
    if (Code.isDeclaration())
      continue;
    if (!Code.hasFnAttribute(Attribute::SanitizeThread)) {
      Code.addFnAttr(Attribute::SanitizeThread);
      Code.addFnAttr(BorrowedAttribute);
    }
    if (!isProgramsOwn(Code))
      for (Instruction &Step : instructions(Code))
        if (Step.mayReadOrWriteMemory())
          Step.setMetadata(LLVMContext::MD_nosanitize, Empty);
  }
}

void finishPreparation(Module &Unit) {
  for (Function &Code : Unit)
    if (Code.hasFnAttribute(BorrowedAttribute)) {
      Code.removeFnAttr(Attribute::SanitizeThread);
      Code.removeFnAttr(BorrowedAttribute);
    }
}

} // namespace ompxray::pass
