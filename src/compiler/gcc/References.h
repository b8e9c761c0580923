// The memory that an operand stands for, in SSA form.
#pragma once

#include "compiler/gcc/Emit.h"

namespace ompxray::plugin {

/// The pointer that an address is computed from.
struct Origin {
  tree Base;
  /// It may not be the pointer that the program began with.
  bool IsDerived = false;
  /// Nothing that varies is added to it.
  bool IsFixed = true;

  /// The variable whose address it is, or null.
  tree variable() const {
    return TREE_CODE(Base) == ADDR_EXPR
               ? get_base_address(TREE_OPERAND(Base, 0))
               : nullptr;
  }
  /// The flags of an access that follow from it.
  std::uint64_t flags() const;
};
Origin originOf(tree Pointer);

struct Reference {
  /// An expression for its first byte.
  tree Address;
  std::uint64_t Size;
  Origin From;
  bool IsBitField;
};

/// Empty for a register, and for memory that is never mapped, such as a
/// constant. In kernels, local variables count too: they can hold unset values.
std::optional<Reference> referenceOf(tree Operand, bool InKernel);

/// The same operand, in the object that lies Distance bytes further on.
tree movedBy(Inserter &At, tree Operand, tree Distance);

} // namespace ompxray::plugin
