// The result of an abstract run: every statement once for each chain of calls
// that leads to it, the ways between them, and what each does to memory.
#pragma once

#include "offline/flow/Memory.h"

#include <unordered_map>

namespace ompxray::flow {

/// A variable, and what it stands for.
struct Slot {
  const VariableOutline *Declared = nullptr;
  /// Null before its declaration has run.
  const Value *Address = nullptr;
};

/// A function in one chain of calls.
struct Frame {
  /// Null for the initializers of statics.
  const FunctionOutline *Function = nullptr;
  const UnitOutline *Unit = nullptr;
  Frame *Caller = nullptr;
  /// The call whose variables it sees too, or null.
  Frame *Outer = nullptr;
  /// By their keys, without the static ones.
  std::map<std::string, Slot, std::less<>> Variables;
  /// These keep their addresses when a loop is run again.
  std::map<std::pair<const void *, std::string>, Object *> Objects;
  std::map<std::pair<const Term *, const FunctionOutline *>,
           std::unique_ptr<Frame>>
      Callees;
};

/// An index in Flow::Points.
using Point = std::size_t;

/// A statement in one chain of calls. Its parts include the bodies of the
/// functions that it calls.
struct Step {
  bool holds(const Step &Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  bool isBody() const { return Of == &In->Function->Body; }

  const Statement *Of;
  Frame *In;
  Step *Parent;
  /// The one that it is, or is part of; null on the host.
  const Step *Kernel = nullptr;
  std::vector<std::unique_ptr<Step>> Parts;
  /// Just before and just after it. All points between them are inside it.
  Point Begin = 0, End = 0;
  /// Its parts may run several times.
  bool Repeats = false;
  /// Then the values from this serial on stand for others in each round.
  std::size_t FirstSerial = 0;
  /// It is a call that its statement may also not make.
  bool IsOptional = false;
  /// A jump can pass by some of it.
  bool HasJump = false;
  bool ReadsClock = false;
  /// It is a try block, with its handlers.
  bool Catches = false;
  /// It has a directive or a call that can wait for deferred kernels.
  bool Waits = false;
  /// Of a loop that counts from Lower up to, but without, Upper; else null.
  const Value *Counter = nullptr, *Lower = nullptr, *Upper = nullptr;
};

struct Access {
  enum class Kind : std::uint8_t {
    Read,
    Write,
    /// It gets its storage, or other storage.
    Allocate,
    Free,
    /// A kernel names the variable.
    Capture,
    /// A kernel loads the pointer Through from the cell, which must therefore
    /// be attached.
    Follow,
    /// It is an item of the clause In.
    Map,
    /// It is given to code that deals with the device by itself.
    Escape,
  };

  bool usesValues() const { return What == Kind::Read || What == Kind::Write; }

  Kind What;
  Cell *To;
  const Value *Through;
  /// In bytes.
  const Value *Size;
  const Step *By;
  Point At;
  bool IsOnDevice;
  /// It happens whenever its statement runs, to one of the pointer's targets.
  bool IsCertain;
  const Clause *In = nullptr;
};

struct Flow {
  struct Vertex {
    /// Whose state it has.
    Time When = 0;
    std::vector<Point> Before, After;
  };

  Flow() = default;
  Flow(const Flow &) = delete;

  /// Of a variable that the frame's function can name; null if it has none.
  const Slot *find(const Frame &In, std::string_view Key) const;

  /// Those who read the result make more.
  mutable Values Pool;
  Memory Store{Pool};
  Frame Start;
  std::map<std::string, Slot, std::less<>> Statics;
  /// Its one part is the body of the main program.
  Step Whole{nullptr, &Start, nullptr};
  /// The program starts at the first.
  std::vector<Vertex> Points{1};
  /// In the order of their points.
  std::vector<Access> Accesses;
  /// Destructors or handlers of the program's run at its end.
  bool HasFinalizers = false;
  /// The kernels that use a pointer of unknown origin.
  std::set<std::pair<const FunctionOutline *, const Statement *>> Untraced;
};

inline const Slot *Flow::find(const Frame &In, std::string_view Key) const {
  for (const Frame *Next = &In; Next; Next = Next->Outer)
    if (const auto Found = Next->Variables.find(Key);
        Found != Next->Variables.end())
      return &Found->second;
  const auto Found = Statics.find(Key);
  return Found == Statics.end() ? nullptr : &Found->second;
}

} // namespace ompxray::flow
