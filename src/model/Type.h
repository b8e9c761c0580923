// The layout of a type in the user's program, as far as pointers matter.
// Types are never freed, so plain pointers to them stay valid.
#pragma once

#include "model/ArrayBounds.h"
#include "model/Site.h"

#include <atomic>
#include <functional>
#include <vector>

namespace ompxray {

struct Type;

/// A kernel parameter, a variable or a member.
struct Declaration {
  std::string Name;
  const Type *Of = nullptr;
  /// The type as it was declared, typedefs and all.
  std::string Spelling;
};

/// Name is empty for a base class, an anonymous member or a library's
/// internals.
struct Field : Declaration {
  std::uint64_t Offset = 0;
  /// Up to the next field if the type's own size is unknown.
  std::uint64_t Size = 0;
  bool IsVtable = false;
};

enum class TypeKind : std::uint8_t {
  /// void, or a type whose definition was not found.
  Opaque,
  Function,
  Signed,
  Unsigned,
  Character,
  Floating,
  /// Also a Fortran array descriptor, which starts with the data's address.
  Pointer,
  Reference,
  Array,
  Record,
  Union,
  Closure,
  /// A standard library class that owns or views memory.
  Container,
};

struct Type {
  TypeKind Kind = TypeKind::Opaque;
  std::string Name;
  /// 0 if unknown.
  std::uint64_t Size = 0;
  /// Anywhere inside, or possibly so.
  bool HasPointers = false;
  bool IsPolymorphic = false;
  /// The type is a std::basic_string.
  bool IsString = false;
  bool IsFortran = false;
  bool IsDescriptor = false;
  std::vector<Field> Fields;
  /// Of an array.
  const Type *Element = nullptr;
  /// Of a Fortran array; empty unless they are constant, but for the last
  /// extent.
  ArrayBounds Bounds;
  /// Of a closure.
  Place Declared;

  /// Pointees are read on demand, through Symbols::pointeeOf: following them
  /// all would pull in most of a program's types.
  std::function<const Type *()> ReadPointee;
  mutable std::atomic<const Type *> Pointee = nullptr;

  bool isPointer() const {
    return Kind == TypeKind::Pointer || Kind == TypeKind::Reference;
  }
};

} // namespace ompxray
