// The objects that kernels use, with what the host and the device do to each.
#pragma once

#include "offline/port/Extents.h"

namespace ompxray::port {

/// Any object, also a struct or a scalar. Its lists are in the order of the
/// run.
struct Array {
  const flow::Object *Of = nullptr;
  /// Reads and writes. The host's are only those that can need a copy.
  std::vector<const Access *> OnDevice, OnHost;
  /// No mapping can last across these.
  std::vector<const Access *> Breaks;
  /// By the directives that the program has.
  std::vector<const Access *> Maps;
  /// Where a kernel takes a pointer to it from memory.
  std::vector<const Access *> Attachments;
  /// Kernels reach other arrays through its pointers.
  bool IsHolder = false;
  /// By `declare target`.
  bool IsPermanent = false;
  /// A kernel that uses it has `nowait`.
  bool IsDeferred = false;
  /// Kernels get it without a clause.
  bool IsImplicit = false;
  /// Why it must stay as it is; empty if it need not.
  std::string Obstacle;
};

using Arrays = std::vector<const Array *>;

/// Arrays that get onto the device together.
struct Group {
  Arrays All;
  /// Those parts of All that have no holder in them, and of which each has the
  /// arrays that one pointer may lead to.
  std::vector<Arrays> Swapped;
};

class DeviceData {
public:
  explicit DeviceData(const flow::Flow &Run);
  DeviceData(const DeviceData &) = delete;

  /// Null if no kernel uses it, or it needs no directive.
  const Array *find(const flow::Object &Used) const;

  std::vector<Group> Groups;

private:
  void collect(const flow::Flow &Run);
  void findHolders(const flow::Flow &Run);
  void formGroups();

  /// By the serials of their objects.
  std::map<std::size_t, Array> ByObject;
  /// Each holder with an array that it leads to.
  std::set<std::pair<std::size_t, std::size_t>> Held;
};

} // namespace ompxray::port
