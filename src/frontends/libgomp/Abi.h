// What GCC's code passes to libgomp, from GCC 12 on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ompxray::gomp {

/// The low byte of an item's kind.
enum MapKind : std::uint8_t {
  Alloc = 0,
  // These two, and the next three, are bits that go with Alloc.
  CopiesTo = 0x01,
  CopiesFrom = 0x02,
  AlwaysCopies = 0x10,
  ImplicitMap = 0x60,
  /// In an update, the data must be present; in an exit, it is finalize.
  Forced = 0x80,

  /// The address of a pointer, and for a size its bias.
  Pointer = 0x04,
  /// A Fortran descriptor. A Pointer follows.
  PointerSet = 0x05,
  PresentOnly = 0x06,
  Delete = 0x07,
  DevicePointer = 0x08,
  IfPresent = 0x0b,
  Firstprivate = 0x0c,
  /// The value takes the place of the address.
  FirstprivateWord = 0x0d,
  UseDevice = 0x0e,
  ZeroLength = 0x0f,
  UseDeviceIfPresent = 0x10,
  Release = 0x17,
  /// For a size, how many members follow.
  Struct = 0x1c,
  AlwaysPointer = 0x1d,
  PointerToZeroLength = 0x1e,
  DeleteZeroLength = 0x1f,
  AttachPointer = 0x50,
  DetachPointer = 0x51,
  AttachZeroLength = 0x52,
  UnorderedStruct = 0x5c,
  /// It goes with CopiesTo and CopiesFrom.
  AlwaysIfPresent = 0x94,
  FinalDetach = 0xd1,
};

/// The items of one call.
struct MapArrays {
  std::size_t Count = 0;
  void **Begins = nullptr;
  std::size_t *Sizes = nullptr;
  unsigned short *Kinds = nullptr;
};

// In place of OpenMP's device number. For OpenACC, KeptOnHost is the flags of a
// construct whose if clause is false.
inline constexpr int DefaultDevice = -1, KeptOnHost = -2;

// The flags of OpenMP's constructs, and of its tasks.
inline constexpr unsigned NoWait = 1, ExitsData = 2, TaskHasDependences = 8;

/// Among a launch's arguments in OpenMP.
inline constexpr std::intptr_t ArgumentDeviceMask = 0x7f,
                               ArgumentHasValue = 0x80, ArgumentIdMask = 0xff00,
                               ArgumentTeams = 0x100;
inline constexpr unsigned ArgumentValueShift = 16;

/// A tag among a launch's arguments in OpenACC.
///
///    31  28 27      16 15        0
///   | code |  device  |  operand  |
struct LaunchTag {
  enum Code : std::uint8_t { Dimensions = 1, Async, Wait };
  /// The queue follows as an argument of its own.
  static constexpr unsigned LargeOperand = 0xffff;

  unsigned Bits;
  unsigned code() const { return Bits >> 28; }
  unsigned operand() const { return Bits & 0xffff; }
};

// In place of OpenACC's queue number.
inline constexpr int DefaultQueue = -1, Synchronous = -2;

/// In acc_device_t, and as the type of a plugin and of an image.
inline constexpr int NvidiaType = 5;

} // namespace ompxray::gomp
