// What edits need to know about a unit: its functions, their statements, and
// what each statement reads, writes and calls. It is the same for all
// languages.
//
// A path is what the user writes, such as "n" or "grid->rows", without `this`.
// outline/Storage.h says how the memory behind a path is named.
#pragma once

#include "offline/outline/Directive.h"
#include "offline/outline/Storage.h"
#include "offline/outline/Term.h"

namespace ompxray {

/// A call of the program's own code.
struct Call {
  struct Argument {
    std::string Text;
    /// What the parameter stands for; empty for a temporary.
    std::string Storage;
  };

  std::string Name;
  /// In UnitOutline::Functions; empty if the unit lacks its body.
  std::optional<std::size_t> Callee;
  std::vector<Argument> Arguments;
  /// Of a member function or a constructor. The text ends in "." or "->", and
  /// is empty for *this.
  Argument Object;
};

/// A pointer or an array that a kernel names.
struct ArrayUse {
  std::string Name, Storage;
  std::uint64_t ElementSize = 0;
  bool HasPointers = false, IsConstant = false;
  /// The kernel uses only the struct that it points to, through `->`.
  bool IsOneStruct = false;
  /// Each iteration of the loop assigns the element at the loop's variable.
  bool IsFilled = false;
  /// One subscript has the variables of so many of Statement::Loops, from the
  /// outermost on.
  std::size_t LoopsInSubscript = 0;
  /// Every launch goes through its elements in the order of those loops, or
  /// uses its one struct, and nothing else of it.
  bool IsSwept = false;
};

/// A loop of the form `for (i = 0; i < Bound; ++i)`.
struct CountedLoop {
  /// The second has brackets if a product needs them.
  std::string Bound, BoundAsFactor;
};

/// An array, a pointer or a container whose elements a statement uses.
struct NamedArray {
  /// A path; for a container, a call of its data().
  std::string Base;
  std::size_t At = 0;
  /// With its subscripts, if a clause can name that part; else empty.
  std::string Element;
};

struct Statement {
  enum class Kind : std::uint8_t {
    Plain,
    /// Its parts run in order. Its Calls are destructors, which run at its end.
    Block,
    /// At most one of its parts runs.
    Branch,
    Loop,
    /// Control goes to one of the labels in it that have no name.
    Switch,
    Label,
    Goto,
    Break,
    Continue,
    Return,
    /// It ends the program.
    Stop,
    /// Any OpenMP directive, with its statement.
    Construct,
  };

  bool isTarget() const { return What == Kind::Construct && Omp.has("target"); }
  bool isKernel() const {
    return isTarget() && !Omp.has("data") && !Omp.has("update");
  }
  /// Whether Test holds for it or for a statement inside it.
  bool any(const auto &Test) const {
    return Test(*this) || std::ranges::any_of(Parts, [&](const auto &Part) {
             return Part.any(Test);
           });
  }
  void forEach(const auto &Visit) const {
    any([&Visit](const Statement &Part) { return Visit(Part), false; });
  }

  Kind What = Kind::Plain;
  Span Where;
  std::vector<Statement> Parts;
  /// Of its own expressions, such as a loop's condition, and not of its parts.
  std::vector<Use> Uses;
  std::vector<Call> Calls;
  std::vector<NamedArray> Named;
  /// Those expressions. A loop has three: its start, its test and its step. A
  /// block's run at its end.
  std::vector<Term> Terms;
  /// Only with terms: the labels that a plain statement may go to.
  std::vector<std::string> Jumps;
  /// It is a branch that handles the exceptions of the parts before it.
  bool Catches = false;
  /// It calls through a pointer or into another unit.
  bool RunsUnknownCode = false;
  /// A new directive can stand between the parts of this block.
  bool TakesDirectives = false;
  /// Control cannot pass all its parts by: it has an else or a default, or
  /// tests at its end.
  bool AlwaysEnters = false;
  /// A `do concurrent`, which the compiler may have made a kernel.
  bool IsConcurrent = false;
  /// It only frees or deallocates.
  bool Deallocates = false;
  /// Of a label or a goto.
  std::string Label;

  /// The storage that it updates, as `x += y` or `x = max(x, y)` does.
  std::string Updated;
  /// The reduction identifier of that; empty if it uses the value otherwise.
  std::string Operator;
  /// The directive that would make the update atomic; empty if none would.
  std::string Atomic;

  Directive Omp;
  /// The rest is for a kernel in C or C++.
  std::vector<ArrayUse> Arrays;
  /// Its outermost loops, of which each starts the one before.
  std::vector<CountedLoop> Loops;
  /// The runtime is told the iterations of so many of them.
  std::size_t LoopsInTripCount = 0;
};

struct FunctionOutline {
  struct Local {
    std::string Name;
    Span Scope;
    /// Of the variable, and of what it points to.
    std::string Storage, Pointee;
    /// For a parameter: the start of the storage that is its argument's. Empty
    /// if none is.
    std::string Bound;
    /// As in WrittenItem.
    bool IsScalar = false;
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

  /// An integer or a pointer is given a value somewhere in the function.
  struct Definition {
    std::string Name, Value;
  };

  std::string Name;
  /// Absolute, with links resolved.
  std::string Path;
  Statement Body;
  /// Parameters come first.
  std::vector<Local> Locals;
  std::size_t ParameterCount = 0;
  /// Of *this.
  std::vector<std::string> Members;
  std::vector<Allocation> Allocations;
  std::vector<Definition> Definitions;
  bool IsMain = false;
  /// Calls that the unit's outline does not show can reach it.
  bool HasOtherCallers = false;
  bool IsSharedTemplate = false;
  /// Control can go where its statements do not say, as to a catch.
  bool IsIrregular = false;
  /// It has an #if, or a macro that one defines, so other builds have other
  /// statements.
  bool HasConditionalCode = false;
  /// It lies in an #if, so other builds may have another function of its name.
  bool IsConditional = false;
  /// It uses a Fortran module whose names are not known.
  bool SeesOtherNames = false;

  /// The rest comes with terms. Key is unique in the program.
  std::string Key;
  /// The class whose private members it can name. For an internal procedure,
  /// the key of its host.
  std::string Class;
  /// Those that it can name, apart from the unit's. The first ArgumentCount are
  /// the object of a member function, and the parameters.
  std::vector<VariableOutline> Variables;
  std::size_t ArgumentCount = 0;
  /// How many of UnitOutline::Statics are declared before it.
  std::size_t VisibleStatics = 0;
  bool IsVirtual = false;
  /// It also sees the variables of the function that it is written in.
  bool IsNested = false;
};

struct UnitOutline {
  std::vector<FunctionOutline> Functions;
  /// The macros, enumerators and types that mean the same from their definition
  /// to the unit's end.
  std::vector<std::string> Constants;
  std::vector<std::string> Globals;
  /// The globals and the allocated arrays that only their own name reaches,
  /// unless a use lets them escape.
  std::vector<std::string> Unshared;
  /// The compile command was recorded, or a database has it.
  bool HasCommand = false;
  /// The first that clang has reported. There are no functions then.
  std::string Error;

  /// The rest comes with terms. Start gives the statics their first values.
  std::vector<VariableOutline> Statics;
  std::vector<Term> Start;
  /// The members that all its functions can name, as in Term::Kind::Member.
  std::vector<std::string> PublicMembers;
};

} // namespace ompxray
