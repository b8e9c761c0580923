#include "report/Dumps.h"

#include "report/JsonFormat.h"
#include "report/TextFormat.h"
#include "support/Text.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

/// A table has many rows and few sites.
class PlaceCache {
public:
  explicit PlaceCache(Symbols &Program) : Program(Program) {}

  const Place &of(const Site *Where) {
    const auto [Entry, IsNew] = Places.try_emplace(Where);
    if (IsNew && Where)
      Entry->second = Program.locate(*Where);
    return Entry->second;
  }

private:
  Symbols &Program;
  std::map<const Site *, Place> Places;
};

DeviceTotals totalsOf(const DeviceSnapshot &Tables) {
  DeviceTotals Totals{.Mappings = Tables.Mappings.size(),
                      .Blocks = Tables.Blocks.size()};
  for (const Allocation &Entry : Tables.Mappings)
    Totals.MappedBytes += Entry.Size;
  for (const Allocation &Block : Tables.Blocks)
    Totals.BlockBytes += Block.Size;
  return Totals;
}

std::string provenance(const Allocation &Entry, const Place &CreatedAt) {
  const std::string Name = Entry.Name ? Entry.Name->Name : "(unnamed)";
  const std::string At = phraseOf(CreatedAt);
  switch (Entry.From) {
  case Origin::Clause:
    return fmt::format("{}, mapped {}", Name, At);
  case Origin::Mapper:
    return fmt::format("{}, mapped {} through a mapper", Name, At);
  case Origin::AttachedPointer:
    return fmt::format("{} (attached pointers), mapped {}", Name, At);
  case Origin::Descriptor:
    return fmt::format("{} (descriptor), mapped {}", Name, At);
  case Origin::DeclareTarget:
    return Name + ", declare target";
  case Origin::Association:
    return (Entry.Name ? Name + " " : "") +
           "(omp_target_associate_ptr), associated " + At;
  case Origin::Block:
    return (Entry.Name ? Name + ", " : "") + "omp_target_alloc " + At;
  case Origin::OtherBlock:
    break;
  }
  return "another allocator of the runtime";
}

std::string lastCopies(const Allocation &Entry, PlaceCache &Places) {
  const auto Last = [&](MappingEventKind What) {
    const Site *Where = Entry.Past.last(What);
    return Where ? phraseOf(Places.of(Where)) : "never";
  };
  return fmt::format("; copied in {}, out {}{}",
                     Last(MappingEventKind::CopiedIn),
                     Last(MappingEventKind::CopiedOut),
                     Entry.HostDied ? "; its host data is dead" : "");
}

std::string deviceText(const DeviceSnapshot &Tables, PlaceCache &Places) {
  constexpr std::string_view Row = "{:<16} {:<16} {:>10} {:>4} {:>4}  {}";
  const DeviceTotals Totals = totalsOf(Tables);
  std::vector<std::string> Lines;
  if (Totals.Mappings)
    Lines.push_back(
        fmt::format(Row, "host", "target", "bytes", "refs", "hold", "name"));
  for (const Allocation &Entry : Tables.Mappings)
    Lines.push_back(fmt::format(
        Row, fmt::format("{:#x}", Entry.Host),
        fmt::format("{:#x}", Entry.Target), Entry.Size,
        Entry.isPermanent() ? "INF" : std::to_string(Entry.DynamicRefs),
        Entry.HoldRefs,
        provenance(Entry, Places.of(Entry.CreatedAt)) +
            lastCopies(Entry, Places)));
  if (Totals.Blocks)
    Lines.push_back(fmt::format(
        "{} outside the table, {}:", countOf(Totals.Blocks, "block"),
        countOf(Totals.BlockBytes, "byte")));
  for (const Allocation &Block : Tables.Blocks)
    Lines.push_back(fmt::format(Row, "", fmt::format("{:#x}", Block.Target),
                                Block.Size, "", "",
                                provenance(Block, Places.of(Block.CreatedAt))));
  const std::string Contents =
      Totals.Mappings
          ? fmt::format("{}, {}", countOf(Totals.Mappings, "mapping"),
                        countOf(Totals.MappedBytes, "byte"))
          : "mapping table is empty";
  return listText(
      fmt::format("device {} ({}): {}", Tables.Number, Tables.Name, Contents),
      Lines);
}

std::string deviceRecords(const DeviceSnapshot &Tables, PlaceCache &Places) {
  std::string Lines = deviceJson(Tables.Number, Tables.Name, totalsOf(Tables));
  for (const auto *Entries : {&Tables.Mappings, &Tables.Blocks})
    for (const Allocation &Entry : *Entries)
      Lines += allocationJson(
          Entry, Places.of(Entry.CreatedAt),
          Places.of(Entry.Past.last(MappingEventKind::CopiedIn)),
          Places.of(Entry.Past.last(MappingEventKind::CopiedOut)));
  return Lines;
}

} // namespace

std::string dumpTables(std::span<const DeviceSnapshot> Devices, Format As,
                       Symbols &Program) {
  if (Devices.empty() && As == Format::Text)
    return noticeText("there is no offload device, so no mapping table");
  PlaceCache Places(Program);
  std::string Dump;
  for (const DeviceSnapshot &Tables : Devices)
    Dump += As == Format::Text ? deviceText(Tables, Places)
                               : deviceRecords(Tables, Places);
  return Dump;
}

std::string dumpSections(std::span<const UnmappedSection> Sections, Format As,
                         Symbols &Program) {
  std::vector<std::string> Lines;
  for (const UnmappedSection &Section : Sections) {
    const Place Where = Program.locate(*Section.Where);
    Lines.push_back(
        As == Format::Json
            ? sectionJson(Section, Where)
            : fmt::format("{} = {:#x} ({}), {} {}, device {}, {}; passed as {}",
                          Section.Variable, Section.Value, nameOf(Section.Kind),
                          Section.Implicit ? "implicit" : "explicit",
                          phraseOf(Where), Section.Device,
                          countOf(Section.Count, "time"),
                          Section.Received ? "it is" : "null"));
  }
  if (As == Format::Json)
    return fmt::to_string(fmt::join(Lines, ""));
  return listText(Lines.empty()
                      ? "no unmapped zero-length sections"
                      : countOf(Lines.size(), "unmapped zero-length section"),
                  Lines);
}

} // namespace ompxray
