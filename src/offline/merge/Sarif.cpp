#include "offline/merge/Sarif.h"

#include "report/Json.h"
#include "report/JsonFormat.h"
#include "report/Suppressions.h"
#include "support/Text.h"

#include <fmt/format.h>
#include <set>

namespace ompxray {
namespace {

std::string uriOf(const std::string &Path) {
  std::string Uri = Path.starts_with('/') ? "file://" : "";
  for (const unsigned char Byte : Path)
    Uri += std::isalnum(Byte) || std::string_view("/-._~").find(Byte) !=
                                     std::string_view::npos
               ? std::string(1, Byte)
               : fmt::format("%{:02X}", Byte);
  return Uri;
}

/// Relative to the working folder where it can be. A relative name that does
/// not lead there is kept, since the report may come from another checkout.
Json artifactAt(const std::string &File, const std::string &Folder) {
  const std::string Full =
      (std::filesystem::path(Folder) / File).lexically_normal();
  std::string Path = withinWorkingFolder(Full);
  if (const std::string Own = std::filesystem::path(File).lexically_normal();
      Path.starts_with('/') && !Own.starts_with("../"))
    Path = Own;
  Json Artifact{{"uri", uriOf(Path)}};
  if (!Path.starts_with('/'))
    Artifact["uriBaseId"] = "SRCROOT";
  return Artifact;
}

/// In SARIF, braces mark placeholders and brackets links.
Json messageWith(std::string_view Text) {
  std::string Escaped;
  for (std::size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] == '{' || Text[At] == '}')
      Escaped += Text[At];
    else if (Text.substr(At).starts_with("]("))
      Escaped += '\\';
    Escaped += Text[At];
  }
  return {{"text", Escaped}};
}

/// GitHub rejects a location without a file, so Program stands in for one.
Json locationOf(const Place &Where, const std::string &Program) {
  const bool HasFile = !Where.File.empty();
  Json Location{
      {"physicalLocation",
       {{"artifactLocation", HasFile ? artifactAt(Where.File, Where.Folder)
                                     : artifactAt(Program, "")},
        {"region", {{"startLine", HasFile && Where.Line ? Where.Line : 1}}}}}};
  if (!Where.Function.empty())
    Location["logicalLocations"].push_back(
        {{"fullyQualifiedName", Where.Function}, {"kind", "function"}});
  return Location;
}

Json fixOf(const MergedFinding &Merged) {
  std::map<std::pair<std::string, std::string>, Json> ByFile;
  for (const Edit &Change : Merged.Planned.Edits)
    ByFile[{Change.File, Change.Folder}].push_back(
        {{"deletedRegion",
          {{"startLine", Change.Begin.Line},
           {"startColumn", Change.Begin.Column},
           {"endLine", Change.End.Line},
           {"endColumn", Change.End.Column}}},
         {"insertedContent", {{"text", Change.Text}}}});
  Json Fix{{"description", messageWith(Merged.First.Fix)},
           {"properties",
            {{"applicability", Merged.Planned.AreExact ? "exact" : "review"}}}};
  for (auto &[File, Replacements] : ByFile)
    Fix["artifactChanges"].push_back(
        {{"artifactLocation", artifactAt(File.first, File.second)},
         {"replacements", std::move(Replacements)}});
  return Fix;
}

Json ruleOf(const char *Kind, const char *Description, const char *Help) {
  return {
      {"id", Kind},
      {"shortDescription", {{"text", Description}}},
      {"fullDescription", {{"text", fmt::format("{} {}", Description, Help)}}},
      {"help",
       {{"text",
         fmt::format("{} ompxray's docs/findings.md has an example, under {}.",
                     Help, Kind)}}}};
}

Json resultOf(const MergedFinding &Merged) {
  const Diagnostic Found = Merged.withFollowers();
  Json Related = Json::array();
  for (const RelatedPlace &Other : Found.Related) {
    Json Location = locationOf(Other.Where, Found.Program);
    Location["id"] = Related.size();
    Location["message"] = messageWith(Other.Role);
    Related.push_back(std::move(Location));
  }
  Json Result{
      {"ruleId", nameOf(Found.Kind)},
      {"ruleIndex", static_cast<int>(Found.Kind)},
      {"level", nameOf(Found.Level)},
      {"message", messageWith(messageOf(Found) + "\nfix: " + Found.Fix)},
      {"locations",
       Json::array({locationOf(placeToBlame(Found), Found.Program)})},
      {"relatedLocations", Related},
      {"occurrenceCount", std::max<std::uint64_t>(Merged.Count, 1)},
      {"partialFingerprints",
       {{"suppression/v1", Suppressions::ruleFor(Found)}}},
      {"properties", {{"variable", Found.Variable}}}};
  std::set<std::vector<Edit>> Listed{std::vector<Edit>()};
  if (Listed.insert(Merged.Planned.Edits).second)
    Result["fixes"].push_back(fixOf(Merged));
  for (const MergedFinding *Other : Merged.Followers)
    if (Listed.insert(Other->Planned.Edits).second)
      Result["fixes"].push_back(fixOf(*Other));
  if (!Merged.Ranks.empty())
    Result["properties"]["ranks"] = Merged.Ranks.text();
  return Result;
}

} // namespace

std::string sarifText(std::span<const MergedFinding> Findings,
                      const Summary &Totals, std::string_view Version) {
  Json Driver{{"name", "ompxray"}, {"version", Version}};
#define OMPXRAY_FINDING(Enumerator, Name, Description, Help)                   \
  Driver["rules"].push_back(ruleOf(Name, Description, Help));
#include "options/Findings.def"
  Json Invocation{
      {"executionSuccessful", Totals.Launches != 0 && !Totals.CutShort}};
  for (const auto &[Check, Reason, Kind] : Totals.SkippedChecks)
    Invocation["toolExecutionNotifications"].push_back(
        {{"level", "warning"},
         {"message",
          messageWith(fmt::format("not checked: {}: {}", Check, Reason))}});
  Json Run{
      {"tool", {{"driver", Driver}}},
      {"invocations", Json::array({Invocation})},
      {"columnKind", "unicodeCodePoints"},
      {"originalUriBaseIds",
       {{"SRCROOT", {{"uri", uriOf(std::filesystem::current_path() / "")}}}}},
      {"results", Json::array()}};
  std::string Text =
      textOf({{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                          "errata01/os/schemas/sarif-schema-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", Json::array({Run})}},
             2);
  // The results go into the last list one by one, since a tree of them all
  // takes many times the memory of their text.
  const std::string Tail = Text.substr(Text.rfind("[]") + 1);
  Text.resize(Text.size() - Tail.size());
  for (const MergedFinding &Merged : Findings) {
    Text += &Merged == Findings.data() ? "" : ",";
    const std::string Result = textOf(resultOf(Merged), 2);
    for (const std::string_view Line : split(Result, '\n'))
      Text.append("\n        ").append(Line);
  }
  Text += (Findings.empty() ? "" : "\n      ") + Tail + "\n";
  return Text;
}

} // namespace ompxray
