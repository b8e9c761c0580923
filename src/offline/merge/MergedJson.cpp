#include "offline/merge/MergedJson.h"

#include "report/JsonRecords.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

Json editJson(const Edit &Change) {
  const std::string File = withinWorkingFolder(Change.File);
  Json Fields{{"file", File},
              {"line", Change.Begin.Line},
              {"column", Change.Begin.Column},
              {"end_line", Change.End.Line},
              {"end_column", Change.End.Column},
              {"text", Change.Text},
              {"checksum", fmt::format("{:016x}", Change.Checksum)}};
  if (File != Change.File)
    Fields["directory"] =
        Change.File.substr(0, Change.File.size() - File.size() - 1);
  else if (!Change.Folder.empty())
    Fields["directory"] = Change.Folder;
  return Fields;
}

/// A merged record belongs to no process.
std::string lineOf(Json Fields) {
  Fields["pid"] = Fields["rank"] = nullptr;
  return textOf(Fields) + "\n";
}

std::string findingLine(const MergedFinding &Merged, std::size_t Id,
                        std::size_t LeaderId) {
  Json Fields =
      findingRecord({.Id = Id, .First = Merged.First, .LeaderId = LeaderId});
  const auto &[Edits, AreExact, ReviewReason] = Merged.Planned;
  Fields.erase("remedy");
  Fields["ranks"] = Merged.Ranks.empty() ? Json() : Json(Merged.Ranks.text());
  Fields["edits"] = Json::array();
  for (const Edit &Change : Edits)
    Fields["edits"].push_back(editJson(Change));
  Fields["applicability"] = AreExact ? "exact" : "review";
  Fields["review_reason"] = ReviewReason.empty() ? Json() : Json(ReviewReason);
  return lineOf(std::move(Fields));
}

} // namespace

std::string mergedJson(std::span<const MergedFinding> Findings,
                       Summary Totals) {
  std::string Text;
  std::size_t LastId = 0;
  Totals.Repeated.clear();
  for (const MergedFinding &Leader : Findings) {
    const std::size_t LeaderId = ++LastId;
    Text += findingLine(Leader, LeaderId, 0);
    if (Leader.Count > 1)
      Totals.Repeated.push_back({.Id = LeaderId, .Count = Leader.Count});
    for (const MergedFinding *Other : Leader.Followers)
      Text += findingLine(*Other, ++LastId, LeaderId);
  }
  return Text + lineOf(summaryRecord(Totals));
}

} // namespace ompxray
