// What a run knows about the change that mends a finding. It is plain data,
// from which ompxray-report plans edits once the process has gone.
//
// Reports store these structs. Each lists its members under their stored names,
// which never change, and a member that a report lacks keeps its default.
#pragma once

#include "source/Place.h"

#include <cstdint>
#include <map>
#include <variant>
#include <vector>

namespace ompxray::remedy {

/// The heap object that a host pointer leads into; all 0 if there is none.
struct HeapArray {
  std::uint64_t Size = 0;
  /// Of the pointer in the object.
  std::uint64_t Offset = 0;
  Place Allocator;

  bool startsAtPointer() const { return Size && !Offset; }
  void visit(auto Member) {
    Member("size", Size);
    Member("offset", Offset);
    Member("allocator", Allocator);
  }
};

struct Mapping {
  /// The list item, as the compiler spelled it; empty if it has no name.
  std::string Item;
  /// The data is not that item's own, but that of a Fortran component. Unless
  /// its name is unknown, it is Component.
  bool IsComponent = false;
  std::string Component;
  /// Like every place of a directive here, it is empty for a routine.
  Place MappedAt;
  bool IsFromClause = false, IsDeclareTarget = false;
  /// The runtime was asked to copy it to the device.
  bool IsMappedTo = false;
  /// Around the pointer that the item is written against.
  HeapArray Array;
  std::uint64_t Size = 0;
  /// MappedAt, then its callers; empty unless the program is rebuilt.
  std::vector<Place> Stack;

  void visit(auto Member) {
    Member("item", Item);
    Member("is_component", IsComponent);
    Member("component", Component);
    Member("mapped_at", MappedAt);
    Member("from_clause", IsFromClause);
    Member("declare_target", IsDeclareTarget);
    Member("mapped_to", IsMappedTo);
    Member("array", Array);
    Member("size", Size);
    Member("stack", Stack);
  }
};

/// A data directive whose mappings are live.
struct Resident {
  Place At;
  /// As in Mapping.
  std::vector<Place> Stack;
  /// In bytes, by their list items.
  std::map<std::string, std::uint64_t> Sizes;
  /// The finding's kernel is given one of them.
  bool IsUsedByLaunch = false;

  void visit(auto Member) {
    Member("at", At);
    Member("stack", Stack);
    Member("sizes", Sizes);
    Member("used_by_launch", IsUsedByLaunch);
  }
};

struct Launch {
  Place At;
  /// 0 if it is unknown.
  std::uint64_t TripCount = 0;
  /// The integers that the kernel was given, by their names.
  std::map<std::string, std::uint64_t> Integers;

  void visit(auto Member) {
    Member("at", At);
    Member("trip_count", TripCount);
    Member("integers", Integers);
  }
};

/// Advice starts so if an update has copied nothing, as its if clause was
/// false.
inline constexpr std::string_view IfClauseCause = "correct that if clause, or ";

/// As CopyState.
struct Copies {
  /// The last host write, then the inlined calls around it.
  std::vector<Place> HostWrite;
  bool HostWrote = false, HostIsNewer = false, DeviceIsNewer = false,
       HostRewroteAll = false, HostHasEscaped = false, KernelsWrite = false,
       HasUnsetBytes = false;

  void visit(auto Member) {
    Member("host_write", HostWrite);
    Member("host_wrote", HostWrote);
    Member("host_is_newer", HostIsNewer);
    Member("device_is_newer", DeviceIsNewer);
    Member("host_rewrote_all", HostRewroteAll);
    Member("host_has_escaped", HostHasEscaped);
    Member("kernels_write", KernelsWrite);
    Member("has_unset_bytes", HasUnsetBytes);
  }
};

// For a pointer that a kernel cannot use.

struct MapPointer {
  static constexpr const char *Kind = "map-pointer";
  Launch By;
  /// The pointer, as a clause on the launch would name it.
  std::string Name;
  HeapArray Array;
  /// From the pointer to the end of its object; 0 if that is unknown.
  std::uint64_t Bytes = 0;
  /// From debug information; the size is 0 if that lacks the type.
  std::uint64_t ElementSize = 0;
  bool HasPointers = false, IsConstant = false;
  /// False for a data directive.
  bool IsKernel = false;
  /// What a rebuilt kernel did through the pointer; neither if that is unknown.
  bool Reads = false, Writes = false;
  /// The pointer is inside a struct, and the launch itself has mapped that.
  bool IsMember = false, HolderIsMappedHere = false;
  /// Of an earlier mapping of the same data.
  Place ReleasedAt;
  bool IsMappedElsewhere = false;

  void visit(auto Member) {
    Member("launch", By);
    Member("name", Name);
    Member("array", Array);
    Member("bytes", Bytes);
    Member("element_size", ElementSize);
    Member("has_pointers", HasPointers);
    Member("constant", IsConstant);
    Member("kernel", IsKernel);
    Member("reads", Reads);
    Member("writes", Writes);
    Member("member", IsMember);
    Member("holder_is_mapped_here", HolderIsMappedHere);
    Member("released_at", ReleasedAt);
    Member("mapped_elsewhere", IsMappedElsewhere);
  }
};

/// A directive, and a list item or a variable that is to change there.
struct ItemOfDirective {
  Place At;
  std::string Item;

  void visit(auto Member) {
    Member("at", At);
    Member("item", Item);
  }
};

/// The item has to be mapped already, and is not.
struct MapSection : ItemOfDirective {
  static constexpr const char *Kind = "map-section";
  HeapArray Array;

  void visit(auto Member) {
    ItemOfDirective::visit(Member);
    Member("array", Array);
  }
};

/// The launch must not copy the struct again.
struct KeepAttached : ItemOfDirective {
  static constexpr const char *Kind = "keep-attached";
  static constexpr const char *Cause =
      "the mapper is right, but this runtime copies the struct again at the "
      "launch, which undoes the attachment; ";
};
struct DeclareDevicePointer : ItemOfDirective {
  static constexpr const char *Kind = "declare-device-pointer";
};

struct LaunchOnDataDevice {
  static constexpr const char *Kind = "launch-on-data-device";
  Place At, MappedAt;

  void visit(auto Member) {
    Member("at", At);
    Member("mapped_at", MappedAt);
  }
};

// For a section with the wrong extent.

struct ShortenSection : ItemOfDirective {
  static constexpr const char *Kind = "shorten-section";
  static constexpr const char *EndIndexCause =
      "a section is [first:length], not [first:end]; ";
  HeapArray Array;
  std::uint64_t ObjectSize = 0, SectionSize = 0;
  bool StartsAtObject = false;
  /// Had the length been an end index, the section would fit.
  bool LooksLikeEndIndex = false;

  void visit(auto Member) {
    ItemOfDirective::visit(Member);
    Member("array", Array);
    Member("object_size", ObjectSize);
    Member("section_size", SectionSize);
    Member("starts_at_object", StartsAtObject);
    Member("looks_like_end_index", LooksLikeEndIndex);
  }
};

/// A later item holds all of Smaller.
struct WidenToItem : ItemOfDirective {
  static constexpr const char *Kind = "widen-to-item";
  Mapping Smaller;
  bool ItemIsWholeArray = false;

  void visit(auto Member) {
    ItemOfDirective::visit(Member);
    Member("mapping", Smaller);
    Member("item_is_whole_array", ItemIsWholeArray);
  }
};

/// A kernel has left the section, and may have stayed within its array.
struct WidenToArray {
  static constexpr const char *Kind = "widen-to-array";
  Mapping Section;
  Launch By;
  /// Offsets from the item's base: the end of the access, and the first byte
  /// that another mapping has.
  std::uint64_t AccessEnd = 0, NextMapping = ~std::uint64_t{0};
  /// The access is within the bounds of a Fortran array.
  bool IsWithinBounds = false;

  void visit(auto Member) {
    Member("mapping", Section);
    Member("launch", By);
    Member("access_end", AccessEnd);
    Member("next_mapping", NextMapping);
    Member("within_bounds", IsWithinBounds);
  }
};

// For a value that does not reach the side that reads it.

/// A directive, and the mapping whose copies are to change there.
struct CopyOfMapping {
  Mapping Data;
  Place At;
  Copies State;

  void visit(auto Member) {
    Member("mapping", Data);
    Member("at", At);
    Member("copies", State);
  }
};

/// At is the launch that read the data.
struct SendToDevice : CopyOfMapping {
  static constexpr const char *Kind = "send-to-device";
  /// The value is unset, not old, so a copy as it is mapped can be enough.
  bool IsUnset = false;
  /// The unset value may have come from other data.
  bool OriginIsUnsure = false;
  /// As the launch names the data; empty if it does not.
  std::string ItemOfKernel;

  void visit(auto Member) {
    CopyOfMapping::visit(Member);
    Member("unset", IsUnset);
    Member("origin_is_unsure", OriginIsUnsure);
    Member("item_of_kernel", ItemOfKernel);
  }
};

/// A copy back has brought what no kernel set.
struct KeepHostValues : CopyOfMapping {
  static constexpr const char *Kind = "keep-host-values";
};

/// At copies back over the host's own values.
struct DropCopyBack : CopyOfMapping {
  static constexpr const char *Kind = "drop-copy-back";
  bool KeepsCopyIn = false;

  void visit(auto Member) {
    CopyOfMapping::visit(Member);
    Member("keeps_copy_in", KeepsCopyIn);
  }
};

/// At is an update that sends where it should fetch.
struct ReverseUpdate : CopyOfMapping {
  static constexpr const char *Kind = "reverse-update";
  /// The kernel whose result it has replaced.
  Place Launched;

  void visit(auto Member) {
    CopyOfMapping::visit(Member);
    Member("launched", Launched);
  }
};

/// At is an update that came after the release at ReleasedAt.
struct UpdateBeforeRelease : CopyOfMapping {
  static constexpr const char *Kind = "update-before-release";
  Place ReleasedAt;

  void visit(auto Member) {
    CopyOfMapping::visit(Member);
    Member("released_at", ReleasedAt);
  }
};

/// At is the launch that wrote the result.
struct FetchResult : CopyOfMapping {
  static constexpr const char *Kind = "fetch-result";
  /// Otherwise a kernel has read the old value, in a later mapping.
  bool HostReads = false;
  bool IsReleased = false;
  Place ReleasedAt;
  /// An update from the mapping's start that stopped short of the read.
  Place ShortUpdate;
  /// The mapping has had a copy back, and a copy to the device.
  bool WasFetched = false, WasSent = false;

  void visit(auto Member) {
    CopyOfMapping::visit(Member);
    Member("host_reads", HostReads);
    Member("released", IsReleased);
    Member("released_at", ReleasedAt);
    Member("short_update", ShortUpdate);
    Member("fetched", WasFetched);
    Member("sent", WasSent);
  }
};

/// At is the nowait construct that the host has overtaken.
struct WaitForTask : ItemOfDirective {
  static constexpr const char *Kind = "wait-for-task";
};
/// The kernel has assigned its firstprivate copy.
struct ReturnScalar : ItemOfDirective {
  static constexpr const char *Kind = "return-scalar";
  Place Assigned;

  void visit(auto Member) {
    ItemOfDirective::visit(Member);
    Member("assigned", Assigned);
  }
};

// For a race.

/// Between the threads or teams of the kernel at At.
struct SeparateThreads {
  static constexpr const char *Kind = "separate-threads";
  Place At;
  /// Each access, then the inlined calls around it.
  std::vector<Place> Write, Other;

  void visit(auto Member) {
    Member("at", At);
    Member("write", Write);
    Member("other", Other);
  }
};

/// First is a deferred construct, and Second was encountered after it.
struct OrderConstructs {
  static constexpr const char *Kind = "order-constructs";
  Mapping Data;
  Place First, Second;
  bool FirstWrites = false, SecondWrites = false, SecondUnmaps = false;

  void visit(auto Member) {
    Member("mapping", Data);
    Member("first", First);
    Member("second", Second);
    Member("first_writes", FirstWrites);
    Member("second_writes", SecondWrites);
    Member("second_unmaps", SecondUnmaps);
  }
};

// For a mapping that outlives its host data.

struct Unmap {
  Mapping Data;
  /// An ompx_hold reference keeps it, which no exit directive releases.
  bool IsHeld = false;

  void visit(auto Member) {
    Member("mapping", Data);
    Member("held", IsHeld);
  }
};
struct UnmapBeforeFree : Unmap {
  static constexpr const char *Kind = "unmap-before-free";
};
struct UnmapBeforeReturn : Unmap {
  static constexpr const char *Kind = "unmap-before-return";
};

// For waste.

struct MapAroundLoop : ItemOfDirective {
  static constexpr const char *Kind = "map-around-loop";
  /// How advice names the loop until ompxray-report has found its line.
  static constexpr std::string_view Loop = "the loop that repeats it";
  /// Otherwise an outer loop changes the data, so only the innermost will do.
  bool IsInvariant = false;

  void visit(auto Member) {
    ItemOfDirective::visit(Member);
    Member("invariant", IsInvariant);
  }
};
struct DropItem : ItemOfDirective {
  static constexpr const char *Kind = "drop-item";
};
struct DropWastedCopy : ItemOfDirective {
  static constexpr const char *Kind = "drop-wasted-copy";
  bool IsCopyBack = false;

  void visit(auto Member) {
    ItemOfDirective::visit(Member);
    Member("copy_back", IsCopyBack);
  }
};

using Change =
    std::variant<MapPointer, MapSection, KeepAttached, DeclareDevicePointer,
                 LaunchOnDataDevice, ShortenSection, WidenToItem, WidenToArray,
                 SendToDevice, KeepHostValues, DropCopyBack, ReverseUpdate,
                 UpdateBeforeRelease, FetchResult, WaitForTask, ReturnScalar,
                 SeparateThreads, OrderConstructs, UnmapBeforeFree,
                 UnmapBeforeReturn, MapAroundLoop, DropItem, DropWastedCopy>;

/// A source file, as the process found it.
struct Source {
  /// Absolute, with links resolved.
  std::string Path;
  /// How places and units name it: their folder and file, joined and
  /// normalized.
  std::vector<std::string> Names;
  /// SourceFile::checksum(), in hexadecimal.
  std::string Checksum;
  /// The file was changed after the binary was made.
  bool IsNewer = false;

  void visit(auto Member) {
    Member("path", Path);
    Member("names", Names);
    Member("checksum", Checksum);
    Member("newer_than_binary", IsNewer);
  }
};

} // namespace ompxray::remedy

namespace ompxray {

struct Remedy {
  remedy::Change Needed;
  /// The code that the finding is about, then its callers.
  std::vector<Place> Stack;
  /// For data that is not mapped: the directives that it could join.
  std::vector<remedy::Resident> Residents;
  /// A correct program can look the same.
  bool IsDoubtful = false;
  /// Of all places above.
  std::vector<remedy::Source> Sources;
  std::vector<CompileUnit> Units;
  /// Where the program ran.
  std::string WorkingFolder;

  /// All members but Needed.
  void visit(auto Member) {
    Member("stack", Stack);
    Member("residents", Residents);
    Member("doubtful", IsDoubtful);
    Member("sources", Sources);
    Member("units", Units);
    Member("working_directory", WorkingFolder);
  }
};

} // namespace ompxray
