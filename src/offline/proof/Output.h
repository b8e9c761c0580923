// Compares what runs have printed. A line has a form, which is its words, and
// numbers. Lines of one form correspond in their order.
#pragma once

#include <map>
#include <optional>
#include <regex>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace ompxray {

struct PrintedNumber {
  double Value = 0;
  /// Of its last digit; 0 for an integer.
  double Resolution = 0;
};

struct PrintedLine {
  std::string Text;
  std::vector<PrintedNumber> Numbers;
  /// Which of them have differed between equal runs.
  std::vector<bool> Varies;
};

class Output {
public:
  Output() = default;
  /// Leaves out the lines in which Ignored, unless it is null, is found.
  Output(std::string_view Text, const std::regex *Ignored);

  /// Takes in another run of the same program. What differs does not count from
  /// now on.
  void addEqualRun(const Output &Other);

  /// Empty if each steady line is as in Before, or else as on the host. If not,
  /// it names one that is neither. OnHost may be null.
  std::string changeFrom(const Output &Before, const Output *OnHost) const;

  /// Without the lines of which Other has none of their form.
  Output withFormsOf(const Output &Other) const;

  /// Whether it has a word such as FAIL, without a count of 0.
  bool reportsFailure() const;
  /// Empty unless the program's own check does worse than in Before; then the
  /// line that shows it.
  std::string worseCheckThan(const Output &Before) const;
  /// The same for the signs of a check in any words: a line has other words, an
  /// error has grown, or two numbers that were equal are no longer. Those are
  /// on one line, unless AcrossLines is set.
  std::string lostAgreementWith(const Output &Before, bool AcrossLines) const;

  std::size_t countOfSteadyLines() const;

private:
  std::span<const PrintedLine> linesOf(const std::string &Form) const;

  std::map<std::string, std::vector<PrintedLine>> ByForm;
  /// Those of which equal runs have printed different numbers of lines.
  std::set<std::string> UnsteadyForms;
  /// How many lines have had other words in each run, as with a random name.
  std::size_t ChangingLines = 0;
};

} // namespace ompxray
