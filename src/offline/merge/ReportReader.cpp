#include "offline/merge/ReportReader.h"

#include "explain/EarlierReleases.h"
#include "report/JsonFormat.h"
#include "report/JsonRecords.h"
#include "support/Text.h"

#include <cstring>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <set>

namespace ompxray {
namespace {

using JsonValue = nlohmann::json;

template <class T>
T valueOr(const JsonValue &Fields, const char *Name, const T &Absent) {
  const auto Found = Fields.find(Name);
  return Found == Fields.end() || Found->is_null() ? Absent : Found->get<T>();
}

std::string textIn(const JsonValue &Fields, const char *Name) {
  return valueOr<std::string>(Fields, Name, {});
}
std::uint64_t countIn(const JsonValue &Fields, const char *Name) {
  return valueOr<std::uint64_t>(Fields, Name, 0);
}

const JsonValue &partOf(const JsonValue &Fields, const char *Name) {
  static const JsonValue Absent;
  const auto Found = Fields.find(Name);
  return Found == Fields.end() ? Absent : *Found;
}

Place placeIn(const JsonValue &Fields) {
  return {textIn(Fields, "file"), valueOr(Fields, "line", 0U),
          textIn(Fields, "function"), textIn(Fields, "directory")};
}

double secondsIn(const JsonValue &Fields, const char *Name) {
  return std::max(valueOr(Fields, Name, 0.0), 0.0);
}

Cost costIn(const JsonValue &Fields) {
  return {countIn(Fields, "count"), countIn(Fields, "bytes"),
          secondsIn(Fields, "seconds")};
}

Edit editIn(const JsonValue &Fields) {
  return {textIn(Fields, "file"),
          {valueOr(Fields, "line", 0U), valueOr(Fields, "column", 0U)},
          {valueOr(Fields, "end_line", 0U), valueOr(Fields, "end_column", 0U)},
          textIn(Fields, "text"),
          std::strtoull(textIn(Fields, "checksum").c_str(), nullptr, 16),
          textIn(Fields, "directory")};
}

PlannedEdits editsIn(const JsonValue &Fields) {
  PlannedEdits Stored{.AreExact = textIn(Fields, "applicability") == "exact",
                      .ReviewReason = textIn(Fields, "review_reason")};
  for (const JsonValue &Change : partOf(Fields, "edits"))
    Stored.Edits.push_back(editIn(Change));
  return Stored;
}

const char *lastingRole(std::string Role) {
  static std::set<std::string> Roles;
  return Roles.insert(std::move(Role)).first->c_str();
}

Diagnostic findingIn(const JsonValue &Fields) {
  const auto Kind = parseFindingKind(textIn(Fields, "kind"));
  const auto Level = parseSeverity(textIn(Fields, "severity"));
  if (!Kind || Level.value_or(Severity::Never) == Severity::Never)
    throw std::runtime_error(fmt::format(
        "this ompxray-report knows no {} of kind '{}'; use a newer one",
        excerpt(textIn(Fields, "severity")), excerpt(textIn(Fields, "kind"))));
  const std::string Message = textIn(Fields, "message");
  const auto Lines = split(Message, '\n');
  Diagnostic Found{
      .Kind = *Kind,
      .Level = *Level,
      .Title = std::string(Lines[0]),
      .Variable = textIn(Fields, "variable"),
      .Value = std::strtoull(textIn(Fields, "address").c_str(), nullptr, 16),
      .Device = valueOr(Fields, "device", 0),
      .Location = placeIn(partOf(Fields, "location")),
      .Caller = placeIn(partOf(Fields, "caller")),
      .Details = {Lines.begin() + 1, Lines.end()},
      .Fix = textIn(Fields, "fix"),
      .Doubt = textIn(Fields, "doubt"),
      .DowngradedBy = textIn(Fields, "downgraded_by"),
      .Program = textIn(Fields, "program")};
  if (const JsonValue &Former = partOf(Fields, "formerly"); Former.is_object())
    Found.Formerly = {parseFindingKind(textIn(Former, "kind")).value_or(*Kind),
                      textIn(Former, "variable")};
  if (const JsonValue &Wasted = partOf(Fields, "wasted"); Wasted.is_object())
    Found.Wasted = costIn(Wasted);
  for (const JsonValue &Part : partOf(Fields, "allocations"))
    Found.Shares.push_back(
        {valueOr(Part, "index", std::size_t{0}), textIn(Part, "variable"),
         placeIn(partOf(Part, "allocated")), textIn(Part, "used_from"),
         costIn(partOf(Part, "wasted"))});
  if (const JsonValue &Own = partOf(Fields, "in_binary"); Own.is_object()) {
    Found.InBinary = {textIn(Own, "variable"), placeIn(partOf(Own, "origin")),
                      valueOr(Own, "vague", false)};
    Found.InBinary->Origin.Column = valueOr(Own, "origin_column", 0U);
  }

  for (const JsonValue &Other : partOf(Fields, "related"))
    Found.Related.push_back(
        {lastingRole(textIn(Other, "role")), placeIn(Other)});
  return Found;
}

Summary summaryIn(const JsonValue &Fields) {
  Summary Totals{.Launches = countIn(Fields, "launches"),
                 .UncheckedLaunches = countIn(Fields, "unchecked_launches"),
                 .Found = {countIn(Fields, "notes"),
                           countIn(Fields, "warnings"),
                           countIn(Fields, "errors")},
                 .Suppressed = countIn(Fields, "suppressed"),
                 .CutShort = countIn(Fields, "cut_short")};
  const JsonValue &Transfers = partOf(Fields, "transfers");
  Totals.Transfers = {costIn(partOf(Transfers, "to_device")),
                      costIn(partOf(Transfers, "from_device")),
                      secondsIn(Transfers, "run_seconds")};
  for (const JsonValue &Off : partOf(Fields, "checks_off")) {
    const std::string Check = textIn(Off, "check");
    const bool IsUnmet = valueOr(Off, "unmet", wasAlwaysUnmet(Check));
    Totals.SkippedChecks.push_back(
        {Check, textIn(Off, "reason"), IsUnmet ? Gap::Unmet : Gap::Expected});
  }
  for (const bool HaveRun : {true, false})
    for (const JsonValue &Where :
         partOf(partOf(Fields, "kernels"),
                HaveRun ? "launched_at" : "never_launched"))
      Totals.Regions.add(placeIn(Where), HaveRun);
  for (const JsonValue &Repeat : partOf(Fields, "repeats"))
    Totals.Repeated.push_back(
        {.Id = countIn(Repeat, "id"), .Count = countIn(Repeat, "count")});
  return Totals;
}

/// A finding outlives the damage to its remedy.
void passOnFinding(const JsonValue &Fields, const Process &From,
                   RecordSink &Into) {
  Diagnostic Found = findingIn(Fields);
  PlannedEdits Stored = editsIn(Fields);
  try {
    if (const JsonValue &Facts = partOf(Fields, "remedy"); !Facts.is_null())
      Found.Mend = remedyIn(Facts);
  } catch (const JsonValue::exception &) {
    Stored.ReviewReason = "its remedy in the report is damaged";
  }
  Into.add(From,
           {.Id = countIn(Fields, "id"),
            .First = std::move(Found),
            .LeaderId = countIn(Fields, "same_cause_as")},
           std::move(Stored));
}

/// Throws what is wrong with the record.
void passOn(const JsonValue &Fields, RecordSink &Into) {
  if (!partOf(Fields, "schema").is_number_integer() || !Fields.contains("type"))
    throw std::runtime_error(
        "this is JSON, but no record of an ompxray report");
  if (const auto Schema = countIn(Fields, "schema"); Schema > JsonSchema)
    throw std::runtime_error(
        fmt::format("it has schema {}, and this ompxray-report reads up to {}; "
                    "use a newer one",
                    Schema, JsonSchema));
  Process From{valueOr(Fields, "pid", 0)};
  if (const int Rank = valueOr(Fields, "rank", -1); Rank >= 0)
    From.Rank = Rank;
  if (const std::string Type = textIn(Fields, "type");
      Type == "finding" || Type == "same-cause")
    passOnFinding(Fields, From, Into);
  else if (Type == "summary")
    Into.add(From, summaryIn(Fields));
}

bool startsLikeRecord(std::string_view Line) {
  constexpr std::string_view Start = "{\"schema\":";
  return Line.starts_with(Start) || Start.starts_with(Line);
}

} // namespace

ReadOutcome readReport(std::istream &Lines, RecordSink &Into) {
  static const auto Buffer =
      std::make_unique_for_overwrite<char[]>(MaxReportLine);
  ReadOutcome Outcome;
  bool HasRecords = false;
  std::size_t Number = 1;
  for (; Lines.getline(Buffer.get(), MaxReportLine); ++Number) {
    const std::string_view Line(Buffer.get(), Lines.gcount() - !Lines.eof());
    if (Line.find_first_not_of(" \t\r") == std::string_view::npos)
      continue;
    const JsonValue Fields = JsonValue::parse(Line, nullptr, false);
    if (Fields.is_discarded()) {
      if (!HasRecords &&
          (!startsLikeRecord(Line) || (Line == "{" && !Lines.eof())))
        return {"it is no ompxray report, which is UTF-8 JSON Lines from the "
                "json option"};
      Outcome.Notice =
          fmt::format("line {} is cut off or damaged, and left out", Number);
      continue;
    }
    HasRecords = true;
    try {
      passOn(Fields, Into);
    } catch (const std::exception &Problem) {
      return {fmt::format("line {}: {}", Number, Problem.what())};
    }
  }
  if (Lines.bad())
    return {fmt::format("cannot read it: {}", std::strerror(errno))};
  if (!Lines.eof())
    return {fmt::format("line {} is longer than {} MiB", Number,
                        MaxReportLine >> 20)};
  Outcome.HasRecords = HasRecords;
  if (!HasRecords && Outcome.Notice.empty())
    Outcome.Notice =
        "it is empty: its process was cut short, or used no offloading";
  return Outcome;
}

} // namespace ompxray
