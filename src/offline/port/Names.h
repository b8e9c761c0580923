// What the source can call an array, or an integer, at one spot.
#pragma once

#include "offline/port/Extents.h"
#include "offline/port/Spots.h"

namespace ompxray::port {

/// A list item.
struct Item {
  bool leadsTo(const flow::Object &Data) const {
    return std::ranges::count(Objects, &Data) != 0;
  }

  std::string Text;
  /// The path that it starts with.
  std::string Base;
  /// It is in one of these.
  std::vector<const flow::Object *> Objects;
  /// The pointer that it goes through, and where that is; null for a variable.
  const Value *Pointer = nullptr;
  const flow::Cell *Holder = nullptr;
  bool IsWhole = false;
};

class Names {
public:
  Names(const flow::Flow &Run, Spot Where);

  /// All that the object has, the plainest first.
  std::vector<Item> itemsFor(const flow::Object &Data) const;
  /// Likewise, but with no elements and so without a length.
  std::vector<Item> emptyItemsFor(const flow::Object &Data) const;
  /// Likewise, for a part of it.
  std::vector<Item> itemsFor(const flow::Object &Data,
                             const Extent &Part) const;
  /// The member, or the nearest one around it that has a name.
  std::optional<Item> itemFor(const flow::Cell &Member) const;
  /// The plainest path that points anywhere into it; empty if none does.
  std::string baseOf(const flow::Object &Data) const;
  /// What an item with that base would be in.
  std::vector<const flow::Object *> objectsAt(const std::string &Base) const;

private:
  /// A variable, and any members after it.
  struct Path {
    std::string Text;
    const flow::Cell *To;
    /// Null if it has no value, or stands for several.
    const Value *Held;
    std::int64_t PointeeSize;
    /// Its text means all of its object.
    bool IsObject;
    unsigned Depth;
  };
  /// An expression, and how tightly its outermost operator binds.
  struct Spelling {
    enum class Binding : std::uint8_t { Loosely, AsSum, AsProduct, Whole };

    std::string operand(Binding Least) const {
      return Binds < Least ? "(" + Text + ")" : Text;
    }

    std::string Text;
    Binding Binds = Binding::Whole;
    /// It has only numbers.
    bool IsLiteral = false;
  };

  void addVariables(std::size_t Offset);
  void add(std::string Text, const flow::Cell &To, std::int64_t PointeeSize,
           bool IsObject, unsigned Depth);
  void addMembers(const std::string &Prefix, const flow::Cell &Struct,
                  unsigned Depth);
  /// Calls Finish(const Path &, Item &) for each pointer to the start of Data,
  /// and keeps the item if that returns true.
  std::vector<Item> pointersTo(const flow::Object &Data, auto Finish) const;
  std::optional<std::string> countOf(const Value *Bytes,
                                     const std::string &Array,
                                     std::int64_t ElementSize) const;
  std::optional<Spelling> spell(const Value *Integer) const;
  bool canWrite(const Value &Constant) const;

  const flow::Flow &Run;
  const flow::Frame &In;
  const flow::Time When;
  const bool IsFortran;
  std::set<std::string> Variables;
  std::vector<Path> Paths;
};

/// Keeps the names of each spot that has been asked about.
class NameCache {
public:
  explicit NameCache(const flow::Flow &Run) : Run(Run) {}

  const Names &at(Spot Where) {
    return Known.try_emplace(Where.point(), Run, Where).first->second;
  }

private:
  const flow::Flow &Run;
  std::map<Point, Names> Known;
};

} // namespace ompxray::port
