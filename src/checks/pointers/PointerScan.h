// Finds the pointers in the bytes of an object, by its type or by guessing.
#pragma once

#include "findings/BadPointer.h"

#include <span>

namespace ompxray {

/// How many elements of one array are looked at.
inline constexpr std::uint64_t MaxElements = 1024;
/// How many bytes of an object with no type are looked at.
inline constexpr std::uint64_t MaxGuessedBytes = 1024;

/// Part of an object, or of an array of them.
struct Window {
  /// Null if unknown.
  const Type *Of = nullptr;
  /// Whether paths have an index.
  bool IsArray = false;
  /// Where Bytes begin, from the start of element 0.
  std::int64_t Offset = 0;
  std::span<const std::byte> Bytes;
};

/// A pointer that is not null.
struct Slot {
  static constexpr int NoGroup = -1;

  /// As Window::Offset.
  std::int64_t Offset = 0;
  Address Value = 0;
  SlotShape Shape = SlotShape::Field;
  bool InUnion = false;
  bool InString = false;
  /// The innermost struct around it; null if there is none.
  const Type *Struct = nullptr;
  /// Shared by the pointers of one struct or table. A closure is no group,
  /// since it holds only what its body names.
  int Group = NoGroup;
  /// Null without a type.
  const Type *Of = nullptr;
  /// The innermost member around it that has a name, if any.
  const Declaration *Declared = nullptr;
  const Type *Closure = nullptr;
  std::size_t Fingerprint = 0;
};

/// Appends to Found. Returns false if an array had more than MaxElements.
bool scanPointers(const Window &Object, std::vector<Slot> &Found);

/// The path of the pointer at Offset, given that of the object or the array.
/// ThroughPointer says that Name is a pointer to it.
MemberPath pathAt(const Window &Object, std::int64_t Offset, std::string Name,
                  bool ThroughPointer);

} // namespace ompxray
