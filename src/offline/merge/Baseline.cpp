#include "offline/merge/Baseline.h"

#include <set>

namespace ompxray {

std::string refreshedBaseline(std::string_view Old,
                              const MergedReport &Report) {
  Suppressions Known;
  Known.parse(Old);
  std::set<std::string> NewRules;
  for (const MergedFinding *Merged : Report.all())
    if (!Known.matches(Merged->First) && !Merged->Suppressed)
      NewRules.insert(Suppressions::ruleFor(Merged->First));

  const char LineEnd = Suppressions::lineEndOf(Old);
  const std::set<unsigned> Unused =
      Report.mayLackFindings() ? std::set<unsigned>() : Known.unusedLines();
  const std::string NewLineEnd = Old.find("\r\n") == std::string_view::npos
                                     ? std::string(1, LineEnd)
                                     : "\r\n";
  std::string Text =
      Old.empty()
          ? "# Known findings. Delete a line once its mistake is mended.\n"
          : "";
  for (unsigned Number = 1; !Old.empty(); ++Number) {
    const std::size_t End = std::min(Old.find(LineEnd), Old.size() - 1);
    if (!Unused.contains(Number))
      Text += std::string(Old.substr(0, End + 1)) +
              (Old[End] == LineEnd ? "" : NewLineEnd);
    Old.remove_prefix(End + 1);
  }
  for (const std::string &Rule : NewRules)
    Text += Rule + NewLineEnd;
  return Text;
}

} // namespace ompxray
