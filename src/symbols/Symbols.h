// What the files of the running program say about its addresses.
#pragma once

#include "model/Launch.h"
#include "model/StackFrame.h"
#include "model/Type.h"
#include "support/Guarded.h"
#include "symbols/DeviceTypes.h"
#include "symbols/LiveVariables.h"
#include "symbols/ObjectFile.h"
#include "symbols/TypeReader.h"

#include <span>

namespace ompxray {

/// Thread-safe. Files are opened at their first use.
class Symbols {
public:
  /// The call that returns to ReturnAddress, then the inlined calls around it.
  std::vector<Place> callsAt(Address ReturnAddress);

  /// The function whose frame it is; empty if that is unknown.
  std::string functionOf(const StackFrame &Frame) {
    const std::vector<Place> Calls = callsAt(Frame.Code);
    return Calls.empty() ? "" : Calls.back().Function;
  }

  /// What the compiler recorded, with the gaps filled from debug information.
  Place locate(const Site &Where);

  /// The inlined calls around a site, innermost first.
  std::vector<Place> inlinedCallersOf(const Site &Where);

  /// The program's own calls that led to CUDA or HIP, innermost first. Never
  /// empty.
  std::vector<Place> nativeCallChain(const Site &Where);

  /// The unit that has the call which returns to ReturnAddress.
  std::optional<CompileUnit> unitAt(Address ReturnAddress);

  /// The contents of a section of the binary that holds Inside; they last.
  std::string_view sectionNamed(std::string_view Name, Address Inside);

  /// The host function or global that holds Inside, at its run-time address.
  std::optional<Symbol> symbolAt(Address Inside);

  /// The parameters of the kernel that is launched at Where; empty if debug
  /// information lacks them. flang leaves some out.
  std::vector<Declaration> parametersOf(const Site &Where);
  /// Whether debug information shows that kernel to be a combined loop
  /// construct.
  bool launchesCombinedLoop(const Site &Where);

  /// The parameters of the CUDA kernel that the calling thread is launching,
  /// from its host stub.
  std::vector<Declaration> stubParametersOf(const std::string &Kernel);

  /// A lasting copy of a GPU image, shared by equal ones; empty if it has no
  /// types.
  std::span<const std::byte> keepTypedImage(std::span<const std::byte> Image);
  /// Kept is such a copy.
  std::vector<Declaration> deviceParametersOf(std::span<const std::byte> Kept,
                                              std::string_view Kernel);

  /// The local variable or parameter that Name means at a call.
  std::optional<Declaration> localAt(Address ReturnAddress,
                                     std::string_view Name);

  /// The variable of a map item at Where, which may have been inlined anywhere
  /// in its function. Empty unless all candidates agree on the type. Line is
  /// that of its declaration, or 0 for any.
  std::optional<Declaration> variableOf(const Site &Where,
                                        std::string_view Name, unsigned Line);

  std::optional<AddressRange> stackVariableAt(const StackFrame &Frame,
                                              Address Inside);

  /// At the call on this thread's stack that returns to ReturnAddress.
  std::vector<LiveVariable> liveVariablesAt(Address ReturnAddress);

  /// The first call in a stack of return addresses that is in the program's own
  /// source, not the standard library's; or else the first of all.
  Site firstOwnCall(std::span<const Address> Stack);

  /// The global that starts at Begin. UsedAt is a return address in code that
  /// is likely to know it.
  std::optional<Declaration> globalAt(Address Begin, Address UsedAt);

  /// The global that a map item names, if it is the one declared there.
  /// In Fortran, Line may be 0 for any.
  std::optional<Declaration>
  globalNamed(const Site &Where, const std::string &Name, unsigned Line);

  /// Pointer must be a pointer or a reference.
  const Type &pointeeOf(const Type &Pointer) {
    const Type *Known = Pointer.Pointee.load(std::memory_order_acquire);
    return Known ? *Known : readPointee(Pointer);
  }

  /// The type of what lies at an argument's base address, or of each element
  /// there; null if that is unknown.
  const Type *referentOf(const Argument &Item);

private:
  struct OpenFile {
    explicit OpenFile(const std::string &Path) : File(Path) {}

    ObjectFile File;
    UnitIndex Index{File.debugInfo()};
    TypeReader Types{Index};
  };

  struct OpenFiles {
    std::map<std::string, OpenFile> OfHost;
    /// By a hash of their bytes.
    std::map<std::size_t, DeviceTypes> OfDevices;
  };

  /// Calls Ask(OpenFile &, Address InFile) under the lock; the result is empty
  /// for an address that is in no loaded object.
  template <class Question> auto ask(Address Inside, Question Ask);
  /// As ask(), for Ask(OpenFile &, Dwarf_Die Unit, Address InFile), about the
  /// call that returns to ReturnAddress.
  template <class Question> auto askUnit(Address ReturnAddress, Question Ask);
  const Type &readPointee(const Type &Pointer);

  Guarded<OpenFiles> Files;
};

} // namespace ompxray
