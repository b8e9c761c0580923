// A construct's arguments as the kernel will get them, free of any runtime's
// encoding. Data directives have the same shape, with no kernel.
#pragma once

#include "model/Allocation.h"
#include "model/Device.h"
#include "model/Type.h"

#include <vector>

namespace ompxray {

/// How a value reaches the kernel.
enum class Route : std::uint8_t {
  // Pointers that the runtime looks up, and replaces if they are mapped.
  ImplicitSection,
  ExplicitSection,
  ValueCapture,
  ReferenceCapture,
  UseDevicePointer,
  // Pointers that arrive as they are.
  ThisCapture,
  Firstprivate,
  DevicePointer,
  /// Eight bytes by value, which only a type can show to be a DevicePointer or
  /// a Scalar.
  Word,
  // Not pointers themselves.
  Storage,
  PrivateCopy,
  Scalar,
};

constexpr bool isTranslated(Route PassedAs) {
  return PassedAs <= Route::UseDevicePointer;
}
constexpr bool isPointer(Route PassedAs) { return PassedAs <= Route::Word; }
constexpr bool isCapture(Route PassedAs) {
  return PassedAs == Route::ValueCapture ||
         PassedAs == Route::ReferenceCapture || PassedAs == Route::ThisCapture;
}
constexpr bool isZeroLengthSection(Route PassedAs) {
  return PassedAs <= Route::ValueCapture;
}

/// Why an explicit section has no elements.
enum class Emptiness : std::uint8_t { Written, Computed, Unknown };

struct Argument {
  static constexpr int None = -1;

  Route PassedAs = Route::Scalar;
  Emptiness Empty = Emptiness::Written;
  /// The runtime gives null, not Value, when it finds no mapping.
  bool NullIfUnmapped = false;
  /// The kernel names it, or the object that holds it.
  bool Used = false;
  bool Implicit = false;
  /// Mapped `from`, so it may well start out uninitialized.
  bool CopiesBack = false;
  /// The pointee of its parent's pointer at Base, not a part of the parent.
  bool Attached = false;
  /// False once its type shows that other arguments cover all that is inside.
  bool MayLeadToPointers = true;
  /// The argument's place among the directive's map items, from 0. What a
  /// mapper adds shares the ordinal of the item that it was applied to.
  int Ordinal = 0;
  /// The argument's place among the kernel's parameters, from 0.
  int Position = None;
  /// The argument that holds it, such as the closure of a capture.
  int Parent = None;
  const Variable *Name = nullptr;
  /// For a capture, its slot in the closure; else what the section is
  /// written against.
  Address Base = 0;
  /// The pointer, the scalar, or where the storage begins.
  Address Value = 0;
  std::uint64_t Size = 0;
  /// What Value is on the device; 0 if it is not mapped.
  Address Target = 0;
  /// From debug information; null if that has none.
  const Declaration *Declared = nullptr;

  /// A word of no known type counts if its value can be an address.
  bool mayBePointer() const {
    return isPointer(PassedAs) &&
           (PassedAs != Route::Word || couldBeAddress(Value));
  }
};

/// 0 stands for a number that is open, or not known.
struct LeagueSize {
  std::uint32_t Teams = 0, Threads = 0;

  LeagueSize orElse(LeagueSize Other) const {
    return {Teams ? Teams : Other.Teams, Threads ? Threads : Other.Threads};
  }
};

struct Launch {
  const Site *Where = nullptr;
  int DeviceNumber = 0;
  Device On;
  /// Of the kernel's loop; 0 if it is unknown.
  std::uint64_t TripCount = 0;
  /// The kernel's loop is known to have no iterations. Before the kernel's
  /// signature is applied: a league of teams has a trip count of 0, which also
  /// stands for "unknown".
  bool LoopIsEmpty = false;
  /// One thread runs it, as when a kernel sets up device data structures.
  bool IsSerial = false;
  /// The kernel has no teams construct, or asks for one team.
  bool HasOneTeam = false;
  /// Got is known only where libomp runs the kernel.
  LeagueSize Asked, Got;
  /// Other flags for nvcc would give the kernel's parameters their names.
  bool LacksNames = false;
  std::vector<Argument> Arguments;
  /// What the construct itself has allocated and copied, in order.
  std::vector<AddressRange> Allocated;
  std::vector<Transfer> Transfers;
  /// DeviceTables::watchEpoch(), and how many allocations there had been, when
  /// the arguments were decoded.
  std::uint64_t Epoch = 0, Additions = 0;

  bool isKernel() const { return Where->Kind == Operation::Launch; }
  bool isShort() const {
    return Got.Threads &&
           (Got.Teams < Asked.Teams || Got.Threads < Asked.Threads);
  }
  /// By CUDA or HIP, which translate no pointer.
  bool isNative() const {
    return Where->Api != Vendor::None || isNativeDevice(DeviceNumber);
  }
};

/// The argument as the user would write it, or by position without debug
/// information.
std::string pathOf(const Launch &L, const Argument &Item);

/// The variable behind an argument, without its section: "rows", "this".
std::string objectNameOf(const Launch &L, const Argument &Item);

} // namespace ompxray
