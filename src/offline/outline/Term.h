// An expression, reduced to what it does with integers, pointers and memory. It
// is the same for all languages. Only the outline of a whole program has terms.
#pragma once

#include "source/SourceFile.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ompxray {

/// The value of an lvalue, and of any struct or array, is its address.
struct Term {
  enum class Kind : std::uint8_t {
    /// Some number. Its operands are evaluated.
    Unknown,
    /// Number, which is written as Name.
    Constant,
    /// Likewise, for the size of a type. Name may be empty.
    Size,
    /// The function whose key is Name, with the variables that it sees here.
    Function,
    /// The address of the variable whose key is Name.
    Variable,
    /// Starts that variable's life. A reference is bound to the operand; for
    /// any other, the operand is its size in bytes. A Fortran array gets
    /// elements if there is an operand.
    Declare,
    /// The address of storage that has only this Name.
    Temporary,
    /// (struct). Name is "Class::member", and Number as
    /// VariableOutline::PointeeSize.
    Member,
    /// (pointer, bytes)
    Shift,
    /// (pointer, bytes): the pointer, known to lead to that much.
    Bounded,
    /// (address), of a scalar of Number bytes, or of WholeArray.
    Load,
    /// (address, value), likewise. It has that value.
    Store,
    /// (to, from), of a struct of Number bytes. It has the first operand.
    Copy,
    /// The operator or the cast Name, on one or two operands.
    Operation,
    /// (function, arguments...). The object of a member function comes first.
    /// Name is that of a function that a class may override. Number is as for a
    /// Routine, in case the function has no source.
    Call,
    /// (arguments...) of the library's function Name. Bit N of Number is set if
    /// it may write through argument N.
    Routine,
    /// One of two operands is evaluated.
    Choice,
    /// It has the value of its last operand.
    Sequence,
    /// Sets the result of the function.
    Result,
    /// (counter's address, bound): the test of a loop that counts up by one,
    /// and stops before that bound.
    Count,
    /// (address): the list item at the offset Number of its directive. Name is
    /// "pointer" if the item is a pointer, and the address what it leads to.
    Item,
  };

  /// As a size: all that the pointer leads to.
  static constexpr std::int64_t WholeArray = -1;

  Kind What = Kind::Unknown;
  std::string Name;
  std::int64_t Number = 0;
  std::vector<Term> Operands;
};

struct VariableOutline {
  enum class Kind : std::uint8_t {
    Scalar,
    /// A struct or an array, which a kernel maps if it names it.
    Aggregate,
    Reference,
    /// A Fortran array. Like a descriptor, it holds the address of its
    /// elements.
    Array,
    /// A dummy array with bounds of its own, which may cover only a part.
    ExplicitShape,
    /// An array that no clause can name whole.
    AssumedSize,
  };

  bool isFortranArray() const { return What >= Kind::Array; }

  /// Unique in its function or, for a static one, in the program.
  std::string Key;
  std::string Name;
  Kind What = Kind::Scalar;
  /// Where a local can be named.
  Span Scope;
  /// Of what a pointer leads to. 0 if a clause cannot use it as a pointer.
  std::int64_t PointeeSize = 0;
  bool IsStatic = false;
  /// By `declare target`, so that the device always has a copy.
  bool IsDeclaredTarget = false;
};

} // namespace ompxray
