// What the GCC plugin and the library agree on. GCC compiles one version of a
// function for the host and for kernels, so its hooks ask which one runs.
#pragma once

#include "RaceLayout.h"

namespace ompxray::gcc {

/// Raised with every change to this file. Code of another version runs
/// unchecked.
inline constexpr uint64_t Version = layout::Version << 16 | 1;

/// A directive is described by a text of records, each a list of fields.
///
///   DirectiveRecord   file, function, line, 1 if it is serial, name of the
///   kernel ItemRecord        name, ItemTraits, bias, index of the item with
///   the bias
///
/// A record starts with its letter. There is an ItemRecord for each item that
/// libgomp is given, in that order. A bias is how far a section begins behind
/// the pointer that the kernel uses.
inline constexpr char RecordEnd = '\x1e', FieldEnd = '\x1f';
inline constexpr char DirectiveRecord = 'd', ItemRecord = 'i';

/// Each is a letter of an item's traits.
enum ItemTrait : char {
  /// No clause names it.
  IsImplicit = 'i',
  /// OpenACC's firstprivate, which libgomp is given as a copyin.
  IsPrivateCopy = 'c',
  /// A contained procedure's pointer to the variables of its host.
  IsCompilersOwn = 'o',
  IsPointer = 'p',
  /// A number, or a logical value.
  IsScalar = 's',
  /// Its data is numbers or characters.
  HasOnlyNumbers = 'n',
  /// It stands in is_device_ptr, has_device_addr or deviceptr.
  IsDeviceAddress = 'd',
};

/// A `declare target` or `declare create` variable.
struct DeclaredVariable {
  const void *Host;
  uint64_t Size;
  const char *Name;
};

/// One access of a function that a kernel may run. The plugin writes it as
/// words, and Race.Where points to Where.
struct AccessSite {
  layout::Source Where;
  layout::RaceSite Race;
  /// The flags of an access, and SiteFlag.
  uint64_t Flags;
  /// The library's. Optimized code calls no hook for a load, or for a store of
  /// a set value to a local variable, whose distance from PassedBegin is less
  /// than both PassedSize and Race.QuietSize.
  uint64_t PassedBegin, PassedSize;
};
static_assert(sizeof(AccessSite) == 16 * sizeof(uint64_t));

// NOLINTNEXTLINE(performance-enum-size): the type of AccessSite::Flags
enum SiteFlag : uint64_t {
  /// The access is to a variable of its own function.
  IsLocal = uint64_t{1} << 32,
  /// The load only copies its bytes.
  OnlyCopies = uint64_t{1} << 33,
  /// The value that is stored is more than a copy.
  StoresResult = uint64_t{1} << 34,
};

/// Who shares the iterations of a loop.
// NOLINTNEXTLINE(performance-enum-size): an argument of a hook
enum class LoopLevel : uint64_t {
  /// Gangs or teams, and the loop holds another that their threads share.
  Teams,
  TeamsAndThreads,
  Threads,
  Lanes,
};

/// gfortran's descriptor of an array. Only the first Rank dimensions exist.
struct ArrayDescriptor {
  uint64_t Data, Offset, ElementSize;
  int32_t FormatVersion;
  int8_t Rank, Type;
  int16_t Attribute;
  /// The distance in bytes that a stride of 1 stands for, or 0 for ElementSize.
  int64_t Span;
  struct {
    int64_t Stride, Lower, Upper;
  } Dimensions[15];
};

} // namespace ompxray::gcc
