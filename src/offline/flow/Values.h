// What is known of an integer or a pointer, whatever the program's input is.
#pragma once

#include "offline/outline/Outline.h"

#include <deque>
#include <map>
#include <set>

namespace ompxray::flow {

struct Cell;

/// Values never change, so two variables that have the same one are equal.
struct Value {
  enum class Kind : std::uint8_t {
    /// Equal to nothing, not even to itself.
    Anything,
    /// The rest are as in Term.
    Constant,
    Size,
    Operation,
    /// Some number.
    Symbol,
    /// Its one operand, which a variable has been given.
    Named,
    Pointer,
  };

  bool isPointer() const { return What == Kind::Pointer; }
  bool isKnown() const { return What != Kind::Anything; }
  bool mentions(const Value &Symbol) const;

  Kind What = Kind::Anything;
  std::string Text;
  std::int64_t Number = 0;
  std::vector<const Value *> Operands;
  /// In the order of creation. Newest is that of its latest symbol.
  std::size_t Serial = 0, Newest = 0;
  /// How many operators it has, with those that it is computed from.
  std::size_t Weight = 0;
  /// The functions in which Text is written.
  mutable std::set<const FunctionOutline *> Homes;

  /// The rest is for a pointer. It leads into one of these.
  std::vector<Cell *> Targets;
  /// In bytes: from the start of the target, and of the whole target.
  const Value *Offset = nullptr, *Length = nullptr;
  /// The pointer that it is computed from, or itself.
  const Value *Origin = nullptr;
  bool MayBeNull = false;
  /// An earlier round of a loop may have allocated its target.
  bool IsOld = false;
  /// It is to a section with gaps, of which a callee may get a copy.
  bool IsStrided = false;
};

/// Owns all values.
class Values {
public:
  const Value *anything() const { return &Unknown; }
  const Value *number(std::int64_t Known);
  /// Of a term that is a Constant or a Size.
  const Value *constant(const Term &Written, const FunctionOutline *Home);
  const Value *symbol() { return add({Value::Kind::Symbol}); }
  /// What a variable holds once it is assigned Given.
  const Value *named(const Value *Given);
  /// Right is null for a cast.
  const Value *operation(const std::string &Operator, const Value *Left,
                         const Value *Right);
  /// To the start of a target.
  const Value *pointer(Cell &Target, const Value *Length);
  const Value *pointer(Value Made) { return add(std::move(Made)); }
  const Value *shifted(const Value *Pointer, const Value *Bytes);
  /// Either of the two. Null stands for a variable that has no value yet.
  const Value *join(const Value *Left, const Value *Right);
  const Value *substitute(const Value *In, const Value &Symbol,
                          const Value *By);

  /// Whether two integers are equal for all inputs.
  bool areEqual(const Value *Left, const Value *Right);
  bool isZero(const Value *Integer) { return areEqual(Integer, number(0)); }
  /// Whether it could be negative although no variable in it is.
  bool subtracts(const Value *Integer);
  /// Empty if it depends on the input.
  std::optional<std::int64_t> numberOf(const Value *Integer);
  /// No value made from now on has a smaller serial.
  std::size_t nextSerial() const { return All.size() + 1; }

private:
  /// The coefficient of each product of values, by their serials.
  using Polynomial = std::map<std::multiset<std::size_t>, std::uint64_t>;

  const Value *add(Value Made);
  const Value *share(Value Made);
  const Polynomial &polynomialOf(const Value *Integer);
  std::optional<Polynomial> expand(const Value &Made);

  const Value Unknown;
  std::deque<Value> All;
  std::map<std::tuple<Value::Kind, std::string, std::int64_t,
                      std::vector<const Value *>>,
           const Value *>
      Shared;
  std::map<const Value *, Polynomial> Polynomials;
};

} // namespace ompxray::flow
