#include "report/JsonFormat.h"

#include "options/MpiJob.h"
#include "report/JsonRecords.h"
#include "report/Suppressions.h"

#include <fmt/ranges.h>
#include <unistd.h>

namespace ompxray {
namespace {

Json orNull(const std::string &Text) {
  return Text.empty() ? Json() : Json(Text);
}

std::string hex(Address Value) { return fmt::format("{:#x}", Value); }

Json toJson(const Place &Where) {
  Json Fields{{"file", orNull(Where.File)},
              {"line", Where.Line ? Json(Where.Line) : Json()},
              {"function", orNull(Where.Function)}};
  if (!Where.File.empty() && !Where.File.starts_with('/') &&
      Where.Folder.starts_with('/'))
    Fields["directory"] = Where.Folder;
  return Fields;
}

Json toJson(const Cost &Sum) {
  return {{"count", Sum.Count}, {"bytes", Sum.Bytes}, {"seconds", Sum.Seconds}};
}

Json placeOrNull(const Place &Where) {
  return Where == Place{} ? Json() : toJson(Where);
}

Json toJson(const TargetRegions &Regions) {
  Json Ran = Json::array(), Others = Json::array();
  for (const bool HaveRun : {true, false})
    for (const Place &Where : Regions.placesOf(HaveRun))
      (HaveRun ? Ran : Others).push_back(toJson(Where));
  return {{"known", Regions.count()},
          {"launched", Ran.size()},
          {"never_launched", Others},
          {"launched_at", Ran}};
}

Json rankJson() { return mpiRank() ? Json(*mpiRank()) : Json(); }

Json recordOf(const char *Type, const Json &Fields) {
  Json Whole{{"schema", JsonSchema}, {"type", Type}};
  Whole.update(Fields);
  return Whole;
}

std::string record(const char *Type, const Json &Fields) {
  return textOf(recordOf(Type, Fields)) + "\n";
}

const char *nameOf(Origin From) {
  return std::array{"clause",           "mapper",         "attached-pointer",
                    "descriptor",       "declare-target", "association",
                    "omp_target_alloc", "runtime"}[static_cast<std::size_t>(
      From)];
}

} // namespace

std::string messageOf(const Diagnostic &Found) {
  return fmt::format("{}\n{}", Found.Title, fmt::join(Found.Details, "\n"));
}

Json findingRecord(const Occurrences &Reported) {
  const Diagnostic &Found = Reported.First;
  Json Related = Json::array();
  for (const RelatedPlace &Other : Found.Related) {
    Related.push_back(toJson(Other.Where));
    Related.back()["role"] = Other.Role;
  }
  Json Fields{{"kind", nameOf(Found.Kind)},
              {"severity", nameOf(Found.Level)},
              {"variable", orNull(Found.Variable)},
              {"device", Found.Device},
              {"address", hex(Found.Value)},
              {"location", toJson(Found.Location)},
              {"related", Related},
              {"message", messageOf(Found)},
              {"fix", Found.Fix},
              {"id", Reported.Id},
              {"pid", getpid()},
              {"rank", rankJson()},
              {"caller", placeOrNull(Found.Caller)},
              {"doubt", orNull(Found.Doubt)},
              {"suppression", Suppressions::ruleFor(Found)},
              {"downgraded_by", orNull(Found.DowngradedBy)}};
  if (Found.Mend)
    Fields["remedy"] = remedyJson(*Found.Mend);
  if (const auto &Own = Found.InBinary)
    Fields["in_binary"] = {{"variable", orNull(Own->Variable)},
                           {"origin", placeOrNull(Own->Origin)},
                           {"origin_column", Own->Origin.Column},
                           {"vague", Own->IsVague}};
  if (Found.Wasted)
    Fields["wasted"] = toJson(*Found.Wasted);
  for (const WastedOn &Part : Found.Shares)
    Fields["allocations"].push_back({{"index", Part.Index},
                                     {"variable", orNull(Part.Variable)},
                                     {"allocated", placeOrNull(Part.Allocated)},
                                     {"used_from", orNull(Part.UsedFrom)},
                                     {"wasted", toJson(Part.Wasted)}});
  if (const auto &Former = Found.Formerly)
    Fields["formerly"] = {{"kind", nameOf(Former->Kind)},
                          {"variable", orNull(Former->Variable)}};
  if (std::error_code Unknown; Found.Location.File.empty())
    Fields["program"] =
        !Found.Program.empty()
            ? Found.Program
            : std::filesystem::read_symlink("/proc/self/exe", Unknown).string();
  if (Reported.LeaderId)
    Fields["same_cause_as"] = Reported.LeaderId;
  return recordOf(Reported.LeaderId ? "same-cause" : "finding", Fields);
}

Json summaryRecord(const Summary &Totals) {
  Json SkippedChecks = Json::array(), Repeats = Json::array();
  for (const SkippedCheck &Off : Totals.SkippedChecks)
    SkippedChecks.push_back({{"check", Off.Check},
                             {"reason", Off.Reason},
                             {"unmet", Off.Kind == Gap::Unmet}});
  for (const Occurrences &Repeat : Totals.Repeated)
    Repeats.push_back({{"id", Repeat.Id}, {"count", Repeat.Count}});
  Json Fields{{"launches", Totals.Launches},
              {"errors", Totals.count(Severity::Error)},
              {"warnings", Totals.count(Severity::Warning)},
              {"notes", Totals.count(Severity::Note)},
              {"suppressed", Totals.Suppressed},
              {"checks_off", SkippedChecks},
              {"unchecked_launches", Totals.UncheckedLaunches},
              {"kernels", toJson(Totals.Regions)},
              {"repeats", Repeats},
              {"pid", getpid()},
              {"rank", rankJson()}};
  if (const auto &[ToDevice, FromDevice, RunSeconds] = Totals.Transfers;
      RunSeconds > 0)
    Fields["transfers"] = {{"to_device", toJson(ToDevice)},
                           {"from_device", toJson(FromDevice)},
                           {"run_seconds", RunSeconds}};
  if (Totals.CutShort)
    Fields["cut_short"] = Totals.CutShort;
  return recordOf("summary", Fields);
}

std::string findingJson(const Occurrences &Reported) {
  return textOf(findingRecord(Reported)) + "\n";
}

std::string summaryJson(const Summary &Totals) {
  return textOf(summaryRecord(Totals)) + "\n";
}

std::string allocationJson(const Allocation &Entry, const Place &CreatedAt,
                           const Place &LastIn, const Place &LastOut) {
  const Json Where = placeOrNull(CreatedAt);
  if (Entry.isBlock())
    return record("block", {{"device", Entry.Device},
                            {"target", hex(Entry.Target)},
                            {"size", Entry.Size},
                            {"allocated_at", Where},
                            {"origin", nameOf(Entry.From)}});
  return record(
      "mapping",
      {{"device", Entry.Device},
       {"host", hex(Entry.Host)},
       {"target", hex(Entry.Target)},
       {"size", Entry.Size},
       {"dynamic_refs", Entry.isPermanent() ? Json() : Json(Entry.DynamicRefs)},
       {"hold_refs", Entry.HoldRefs},
       {"name", Entry.Name ? Json(Entry.Name->Name) : Json()},
       {"mapped_at", Where},
       {"origin", nameOf(Entry.From)},
       {"last_to_device", placeOrNull(LastIn)},
       {"last_from_device", placeOrNull(LastOut)}});
}

std::string deviceJson(int Number, std::string_view Name,
                       const DeviceTotals &Totals) {
  return record("device", {{"device", Number},
                           {"name", Name},
                           {"mappings", Totals.Mappings},
                           {"mapped_bytes", Totals.MappedBytes},
                           {"blocks", Totals.Blocks},
                           {"block_bytes", Totals.BlockBytes}});
}

std::string sectionJson(const UnmappedSection &Section, const Place &Where) {
  return record("unmapped-section", {{"variable", Section.Variable},
                                     {"device", Section.Device},
                                     {"address", hex(Section.Value)},
                                     {"points_to", nameOf(Section.Kind)},
                                     {"received", hex(Section.Received)},
                                     {"implicit", Section.Implicit},
                                     {"count", Section.Count},
                                     {"location", toJson(Where)}});
}

} // namespace ompxray
