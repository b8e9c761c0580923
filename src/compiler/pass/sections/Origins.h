// Looks up the section of each base pointer in a function, as seldom as it can.
#pragma once

#include "compiler/pass/sections/DeviceRuntime.h"

#include <llvm/Analysis/LoopInfo.h>

namespace ompxray::pass {

struct Origin {
  /// As a generic pointer.
  llvm::Value *Base = nullptr;
  /// Points to a layout::Section.
  llvm::Value *Section = nullptr;
};

/// False for the stack, a team's shared memory and the image's constants.
bool mayBeMapped(const llvm::Value &Base);

/// The linker name of the `declare target link` variable that Base points to;
/// empty for any other base.
llvm::StringRef linkVariableOf(const llvm::Value &Base);

/// The flags of an access that follow from a base.
uint32_t flagsOf(const llvm::Value &Base, const llvm::Function &Code);

/// Each lookup is placed where its base is defined. Loops is spoilt.
llvm::DenseMap<llvm::Value *, Origin>
resolveBases(llvm::ArrayRef<llvm::Value *> Bases, llvm::Function &Code,
             const llvm::LoopInfo &Loops, DeviceRuntime &Runtime);

} // namespace ompxray::pass
