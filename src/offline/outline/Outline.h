// What edits need to know about a function: its scopes and its statements.
//
// For C and C++, offline/clang takes this from clang's syntax tree and control
// flow graph. Names are paths such as "n" or "grid.rows", without `this`.
#pragma once

#include "offline/outline/Directive.h"

namespace ompxray {

struct FunctionOutline {
  struct Local {
    std::string Name;
    Span Scope;
  };

  /// A global, or a member of *this.
  struct OuterName {
    std::string Name;
    /// At most one place in the unit changes it.
    bool IsSetOnce = false;
    bool IsGlobal = false;
  };

  /// Also where its address is taken.
  struct Assignment {
    std::string Name;
    std::size_t At = 0;
  };

  /// Or the declaration of an array.
  struct Allocation {
    std::string Name;
    Span Where;
    /// Expressions for its number of elements, the one that is written first.
    std::vector<std::string> Counts;
    std::uint64_t ElementSize = 0;
    /// Where calls the allocator itself.
    bool IsOwnCall = false;
    /// The elements can have no values before this offset.
    std::size_t SetAt = 0;
    /// The pointer that it copies instead, if it has no Counts of its own.
    std::string CopyOf;
  };

  /// Before the statement that begins at an offset, or after one that ends
  /// there.
  struct Anchor {
    std::size_t At = 0;
    bool IsAfter = false;
  };

  /// Consecutive statements that offload nothing, and that one thread runs.
  struct HostCode {
    Span Where;
    /// Where a directive would run just before them, and just after.
    Anchor First, Last;
    std::vector<Span> Statements;
    /// The variables that the statements name.
    std::vector<std::string> Names;
    /// Other units' code may offload after all.
    bool CallsUnknownCode = false;
    /// This is only the condition of a loop or a branch that offloads, and has
    /// no Last.
    bool IsCondition = false;
  };

  /// Of a function in the same unit.
  struct Call {
    std::string Callee;
    std::size_t At = 0;
    std::vector<std::string> Arguments;
  };

  /// A pointer or an array that a kernel names.
  struct ArrayUse {
    std::string Name, Element;
    std::uint64_t ElementSize = 0;
    bool HasPointers = false, IsConstant = false;
    /// The kernel's own statements assign an element, on some path.
    bool IsAssigned = false;
    /// Each iteration of its loop assigns the element at the loop's variable.
    bool IsFilled = false;
    /// One subscript has the variables of so many of Region::Loops, from the
    /// outermost on.
    std::size_t LoopsInSubscript = 0;
  };

  /// A scalar that a kernel assigns.
  struct ScalarUse {
    std::string Name;
    /// The reduction identifier that covers all its uses; empty if none does.
    std::string Operator;
    /// The threads of a nested construct assign it, with no reduction.
    bool IsSharedInside = false;
  };

  /// A loop of the form `for (i = 0; i < Bound; ++i)`.
  struct CountedLoop {
    /// The second has brackets if a product needs them.
    std::string Bound, BoundAsFactor;
  };

  /// A target directive, with its statement.
  struct Region {
    Span Where;
    Directive Omp;
    /// Where the statement after it in the same block begins; 0 if none does.
    std::size_t NextStatement = 0;
    /// Where the brace or the directive begins that ends its block; 0 if it has
    /// none.
    std::size_t EndOfBlock = 0;
    std::vector<ArrayUse> Arrays;
    std::vector<ScalarUse> Scalars;
    /// A kernel's outermost loops, of which each starts the one before.
    std::vector<CountedLoop> Loops;
    /// The runtime is told the iterations of so many of them.
    std::size_t LoopsInTripCount = 0;
  };

  std::string Name;
  Span Body;
  /// Parameters come first.
  std::vector<Local> Locals;
  std::size_t ParameterCount = 0;
  std::vector<OuterName> Outer;
  std::vector<Assignment> Assignments;
  /// To elements of arrays, also by callees. A name may be empty.
  std::vector<Assignment> Stores;
  std::vector<Allocation> Allocations;
  /// The statements that only free or deallocate.
  std::vector<Span> Deallocations;
  /// Also those that a goto makes.
  std::vector<Span> Loops;
  std::vector<HostCode> HostCodes;
  std::vector<Call> Calls;
  std::vector<Region> Regions;
  /// Where the last statement of Body begins.
  std::size_t LastStatement = 0;
  bool IsSharedTemplate = false;
  /// The function makes tasks on the host.
  bool HasTasks = false;
  /// A construct that offloads inside has a default clause.
  bool ListsAllVariables = false;
  bool ReturnsEarly = false, EndsWithReturn = false;
  /// Body has an #if or the like.
  bool HasConditionalCode = false;
};

struct FileOutline {
  /// Absolute, with links resolved.
  std::string Path;
  std::vector<FunctionOutline> Functions;
};

struct UnitOutline {
  std::vector<FileOutline> Files;
  /// The macros, enumerators and types that mean the same from their definition
  /// to the unit's end.
  std::vector<std::string> Constants;
  /// The compile command was recorded, or a database has it.
  bool HasCommand = false;
  /// The first that clang has reported. There are no files then.
  std::string Error;
};

} // namespace ompxray
