// Follows the runtime through a construct's items, mappers' components
// included. We see only its side effects, so the walk is moved on by those.
#pragma once

#include "frontends/libomptarget/abi/RawMapItem.h"

#include <optional>
#include <span>
#include <vector>

namespace ompxray {

class ItemWalk {
public:
  enum class Order : std::uint8_t { Forward, Backward };

  struct Step {
    RawMapItem Item;
    bool FromMapper = false;
    /// The first component of a mapper, which stands for the object itself.
    bool MapperRoot = false;
  };

  /// Items must outlive the walk.
  void start(std::span<const RawMapItem> Items, Order Direction);

  /// The next item that uses the table. Empty at the end, and at an item whose
  /// mapper has not pushed anything yet.
  std::optional<Step> next();

  /// Passes the mapper item at which next() stopped; null at the end.
  const RawMapItem *passMapperItem();

  bool isAtEnd() const {
    return Passed == Items.size() && ComponentsPassed == Components.size();
  }

  /// Components come after passMapperItem(), all before the next next().
  void addComponent(const RawMapItem &Component) {
    Components.push_back(Component);
  }

private:
  const RawMapItem &upcoming() const {
    return Items[Direction == Order::Forward ? Passed
                                             : Items.size() - 1 - Passed];
  }

  std::span<const RawMapItem> Items;
  Order Direction = Order::Forward;
  std::size_t Passed = 0;
  std::vector<RawMapItem> Components;
  std::size_t ComponentsPassed = 0;
};

} // namespace ompxray
