// The program's variables and allocations, and what they hold at each time of
// an abstract run.
#pragma once

#include "offline/flow/Values.h"

#include <memory>
#include <span>

namespace ompxray::flow {

struct Frame;
struct Object;
struct Step;

/// Counts the changes to memory.
using Time = std::size_t;

/// An object or one of its members. All elements of an array share theirs.
struct Cell {
  Cell &member(const std::string &Named);
  /// Whether it stands for several, so that a store replaces nothing.
  bool isShared() const { return IsIndexed || (Parent && Parent->isShared()); }
  /// Whether one is the other, or lies in it.
  bool overlaps(const Cell &Other) const;
  /// Null if it had no value then.
  const Value *valueAt(Time When) const;
  /// Visits it, and all members that have been named.
  void forEach(const auto &Visit) {
    Visit(*this);
    for (const auto &[Named, Part] : Members)
      Part->forEach(Visit);
  }

  Object &Of;
  Cell *Parent = nullptr;
  /// As in Term::Kind::Member.
  std::string Name;
  std::int64_t PointeeSize = 0;
  bool IsIndexed = false;
  /// It also stands for memory that a class of the library owns.
  bool IsOwner = false;
  std::map<std::string, std::unique_ptr<Cell>> Members;
  std::vector<std::pair<Time, const Value *>> History;
  /// What a load yields before any store.
  const Value *Initial = nullptr;
};

/// A variable in one chain of calls, or all that one call there allocates.
struct Object {
  enum class Kind : std::uint8_t {
    Automatic,
    Static,
    Temporary,
    Allocated,
    /// A library has returned its address.
    Foreign,
    Function,
  };

  Object(Kind What, std::size_t Serial) : What(What), Serial(Serial) {}

  const Kind What;
  const std::size_t Serial;
  Cell Whole{*this};
  /// Null if it is no variable, and not the elements of one.
  const VariableOutline *Declared = nullptr;
  /// When its life has last begun.
  Time Born = 0;
  /// A kernel has declared or allocated it.
  bool IsOnDevice = false;
  /// Of a function: its key, and the call whose variables a lambda sees.
  std::string Key;
  Frame *Outer = nullptr;
};

class Memory {
public:
  explicit Memory(Values &Pool) : Pool(Pool) {}

  Object &create(Object::Kind What) {
    return Objects.emplace_back(What, Objects.size());
  }
  Time now() const { return Log.size(); }
  /// Leaves it without values.
  void beginLife(Object &Born);

  const Value *load(Cell &From);
  /// Unless IsCertain, the cell may also keep its value.
  void store(Cell &Into, const Value *Given, bool IsCertain);
  /// Member by member.
  void copy(Cell &Into, Cell &From, bool IsCertain);
  /// Its integers get any values.
  void scramble(Cell &Whole);
  void set(Cell &Into, const Value *Given);

  /// Makes the present any one of those times.
  void merge(std::span<const Time> Times);
  /// The cells that have changed since, and lived before.
  std::vector<Cell *> changedSince(Time Start) const;
  /// Forgets all that has happened since.
  void rewind(Time Start);

private:
  Values &Pool;
  std::deque<Object> Objects;
  std::vector<Cell *> Log;
};

} // namespace ompxray::flow
