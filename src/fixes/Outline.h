// What edits need to know about a function: its scopes and its statements.
//
// For C and C++, clang works this out when ompxray-cc compiles; see
// src/outline. Names are paths such as "n" or "grid.rows", without `this`.
#pragma once

#include "fixes/SourceFile.h"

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
    /// Its elements can have no values before this offset.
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
  struct Run {
    Span Where;
    /// Where a directive would run just before them, and just after.
    Anchor First, Last;
    std::vector<Span> Statements;
    /// Other units' code may offload after all.
    bool CallsUnknownCode = false;
    /// It is the condition of a loop or a branch that offloads, and has no
    /// Last.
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
  };

  /// A scalar that a kernel assigns.
  struct ScalarUse {
    std::string Name;
    /// The reduction identifier that covers all its uses; empty if none does.
    std::string Operator;
    /// The threads of a nested construct assign it, with no reduction.
    bool IsSharedInside = false;
  };

  /// A target directive, with its statement.
  struct Region {
    Span Where;
    std::vector<ArrayUse> Arrays;
    std::vector<ScalarUse> Scalars;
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
  std::vector<Span> Loops;
  std::vector<Run> Runs;
  std::vector<Call> Calls;
  std::vector<Region> Regions;
  bool IsSharedTemplate = false;
  /// It makes tasks on the host.
  bool HasTasks = false;
  /// A construct that offloads inside has a default clause.
  bool ListsAllVariables = false;
  bool ReturnsEarly = false;
};

struct FileOutline {
  std::string Path;
  std::uint64_t Checksum = 0;
  std::vector<FunctionOutline> Functions;
};

/// Text is the contents of a binary's OutlineSection. Damaged lines are left
/// out.
std::vector<FileOutline> readOutlines(std::string_view Text);

/// Free-form Fortran has a statement on each line, so it needs no compiler.
std::vector<FunctionOutline> outlineFortran(const SourceFile &File);

} // namespace ompxray
