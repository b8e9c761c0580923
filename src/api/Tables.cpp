// The exported functions that list mappings and unmapped sections.
#include "api/Boundary.h"

using namespace ompxray;

static_assert(OMPX_ALL_DEVICES == AllDevices);

namespace {

std::vector<DeviceSnapshot> snapshot(int Device) {
  return state().namedSnapshot(Device);
}

std::vector<UnmappedSection> unmappedSections() {
  return state().Sections.lock()->all();
}

ompx_mapping_t toC(const Allocation &Entry) {
  return {.device = Entry.Device,
          .host = pointerTo(Entry.Host),
          .target = pointerTo(Entry.Target),
          .size = Entry.Size,
          .dynamic_refs =
              Entry.isPermanent() ? OMPX_INFINITE_REFS : Entry.DynamicRefs,
          .hold_refs = Entry.HoldRefs,
          .name = Entry.Name ? Entry.Name->Name.c_str() : "",
          .mapped_at = lastingPlaceOf(Entry.CreatedAt),
          .last_to_device =
              lastingPlaceOf(Entry.Past.last(MappingEventKind::CopiedIn)),
          .last_from_device =
              lastingPlaceOf(Entry.Past.last(MappingEventKind::CopiedOut))};
}

ompx_unmapped_section_t toC(const UnmappedSection &Section) {
  return {.variable = lasting(Section.Variable),
          .location = lastingPlaceOf(Section.Where),
          .device = Section.Device,
          .implicit = Section.Implicit,
          .count = Section.Count,
          .address = pointerTo(Section.Value),
          .kind = static_cast<ompx_pointer_kind_t>(Section.Kind),
          .received = pointerTo(Section.Received)};
}

} // namespace

int ompx_fdump_mapping_tables(FILE *Stream, int Device, ompx_format_t Wanted) {
  const auto As = formatOf(Wanted);
  if (!Stream || !As)
    return OMPX_ERROR_INVALID_ARGUMENT;
  return answer(Device, true, [&] {
    return writeTo(Stream, dumpTables(snapshot(Device), *As, state().Program));
  });
}

int ompx_get_mappings(int Device, ompx_mapping_t *Mappings, size_t Capacity) {
  const CallerArray Out(Mappings, Capacity);
  if (!Out.isValid())
    return OMPX_ERROR_INVALID_ARGUMENT;
  return answer(Device, true, [&] {
    int Count = 0;
    for (const DeviceSnapshot &Tables : snapshot(Device))
      for (const Allocation &Entry : Tables.Mappings) {
        if (Out.holds(Count))
          Out.set(Count, toC(Entry));
        ++Count;
      }
    return Count;
  });
}

int ompx_get_unmapped_sections(ompx_unmapped_section_t *Sections,
                               size_t Capacity) {
  const CallerArray Out(Sections, Capacity);
  if (!Out.isValid())
    return OMPX_ERROR_INVALID_ARGUMENT;
  int Device = OMPX_ALL_DEVICES;
  return answer(Device, true, [&] {
    const auto All = unmappedSections();
    for (std::size_t Index = 0; Index < All.size() && Out.holds(Index); ++Index)
      Out.set(Index, toC(All[Index]));
    return static_cast<int>(All.size());
  });
}

int ompx_report_unmapped_sections(FILE *Stream, ompx_format_t Wanted) {
  const auto As = formatOf(Wanted);
  if (!Stream || !As)
    return OMPX_ERROR_INVALID_ARGUMENT;
  int Device = OMPX_ALL_DEVICES;
  return answer(Device, true, [&] {
    const auto All = unmappedSections();
    const int Failure =
        writeTo(Stream, dumpSections(All, *As, state().Program));
    return Failure ? Failure : static_cast<int>(All.size());
  });
}
