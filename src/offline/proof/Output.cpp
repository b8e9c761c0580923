#include "offline/proof/Output.h"

#include "support/Text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace ompxray {
namespace {

/// Stands for a number in a form.
constexpr char NumberMark = '\0';

// Guess: a program reports its own check in these words. A check that has none
// of them counts only through the exit status, and as output.
constexpr std::string_view
    SuccessWords =
        "pass passed passes ok success successful successfully correct "
        "valid validates validated verified match matches",
    FailureWords =
        "fail failed fails failure failures mismatch mismatches wrong "
        "incorrect invalid unsuccessful",
    ErrorWords =
        "error errors err diff difference differences residual rms rmse";

bool isLetter(char Next) {
  return std::isalpha(static_cast<unsigned char>(Next));
}
bool isDigit(char Next) {
  return std::isdigit(static_cast<unsigned char>(Next));
}

bool hasWord(const std::string &Form, std::string_view Words) {
  std::string Letters = lowercase(Form);
  std::ranges::replace_if(Letters, std::not_fn(isLetter), ' ');
  const auto Wanted = split(Words, ' ');
  return std::ranges::any_of(split(Letters, ' '), [&](std::string_view Word) {
    return std::ranges::count(Wanted, Word) != 0;
  });
}

/// The number that starts at At, and its length; 0 if none does.
std::pair<PrintedNumber, std::size_t> numberAt(const std::string &Line,
                                               std::size_t At) {
  const bool FollowsWord =
      At && (isLetter(Line[At - 1]) || isDigit(Line[At - 1]));
  if (std::isspace(static_cast<unsigned char>(Line[At])) ||
      (FollowsWord && !isDigit(Line[At])))
    return {};
  char *End = nullptr;
  const double Value = std::strtod(&Line[At], &End);
  const std::string Written = lowercase({&Line[At], End});
  // As in "info", which starts with a number's name.
  if (!std::isfinite(Value) && isLetter(*End))
    return {};
  const std::size_t Point = Written.find('.'),
                    Exponent = std::min(Written.find('e'), Written.size());
  if (Written.find('x') != std::string::npos ||
      (Point == std::string::npos && Exponent == Written.size()))
    return {{Value}, Written.size()};
  const double Power =
      (Exponent < Written.size() ? std::atof(&Written[Exponent + 1]) : 0) -
      (Point < Exponent ? static_cast<double>(Exponent - Point - 1) : 0);
  return {{Value, std::pow(10, Power)}, Written.size()};
}

bool areEqual(const PrintedNumber &Left, const PrintedNumber &Right) {
  return Left.Value == Right.Value ||
         (std::isnan(Left.Value) && std::isnan(Right.Value));
}

/// Within a share of the larger, or within a last digit that is not much more.
bool areClose(const PrintedNumber &Left, const PrintedNumber &Right,
              double Share) {
  constexpr double MaxShareOfDigit = 1e-3;
  const double Size = std::max(std::abs(Left.Value), std::abs(Right.Value)),
               Digit = std::max(Left.Resolution, Right.Resolution);
  return areEqual(Left, Right) ||
         (Digit != 0 && std::isfinite(Size) &&
          std::abs(Left.Value - Right.Value) <=
              std::max(Share * Size,
                       Digit <= MaxShareOfDigit * Size ? 1.5 * Digit : 0));
}

constexpr double RoundingOfSameCode = 1e-6, RoundingOfHost = 1e-4;

/// Old is what it was before, and may be null.
bool agreesWithHost(const PrintedNumber &New, const PrintedNumber &OnHost,
                    const PrintedNumber *Old) {
  if (areClose(New, OnHost, RoundingOfHost))
    return true;
  if (Old && areClose(*Old, OnHost, RoundingOfHost))
    return false;
  // A residual that is all rounding agrees in no digit. It counts as the host's
  // if next to nothing is left of the way from the old value.
  constexpr double ShareLeft = 1e-6, LeastWay = 1e-6;
  const double Way = Old && std::isfinite(Old->Value)
                         ? std::abs(Old->Value - OnHost.Value)
                         : LeastWay;
  return std::abs(New.Value - OnHost.Value) <=
         ShareLeft * std::clamp(Way, LeastWay, 1.0);
}

/// Old and OnHost may be null.
bool isExplained(const PrintedLine &New, const PrintedLine *Old,
                 const PrintedLine *OnHost) {
  bool IsAsOld = Old != nullptr, IsAsHost = OnHost != nullptr;
  for (std::size_t Next = 0; Next < New.Numbers.size(); ++Next) {
    if ((Old && Old->Varies[Next]) || (OnHost && OnHost->Varies[Next]))
      continue;
    const PrintedNumber &Own = New.Numbers[Next];
    IsAsOld = IsAsOld && areClose(Own, Old->Numbers[Next], RoundingOfSameCode);
    IsAsHost = IsAsHost && agreesWithHost(Own, OnHost->Numbers[Next],
                                          Old ? &Old->Numbers[Next] : nullptr);
  }
  return IsAsOld || IsAsHost;
}

const PrintedLine *lineAt(std::span<const PrintedLine> Lines,
                          std::size_t Index) {
  return Index < Lines.size() ? &Lines[Index] : nullptr;
}

std::string quoted(const PrintedLine *Line) {
  constexpr std::size_t MaxLength = 100;
  return Line ? fmt::format("'{}{}'", Line->Text.substr(0, MaxLength),
                            Line->Text.size() > MaxLength ? "..." : "")
              : "nothing";
}

/// Whether they have numbers, of which none is steady.
bool isMeasurement(std::span<const PrintedLine> Lines) {
  return std::ranges::all_of(Lines, [](const PrintedLine &Line) {
    return !Line.Varies.empty() && !std::ranges::count(Line.Varies, false);
  });
}

std::string phraseOfChange(const PrintedLine *New, const PrintedLine *Old) {
  return fmt::format("it prints {} in place of {}", quoted(New), quoted(Old));
}

bool hasGrown(const PrintedLine &New, const PrintedLine &Old) {
  for (std::size_t Next = 0; Next < New.Numbers.size(); ++Next)
    if (!Old.Varies[Next] && std::isfinite(Old.Numbers[Next].Value) &&
        !areClose(New.Numbers[Next], Old.Numbers[Next], RoundingOfHost) &&
        !(std::abs(New.Numbers[Next].Value) <
          std::abs(Old.Numbers[Next].Value)))
      return true;
  return false;
}

/// An error can also be a measure, as in "ERROR: 1e-9".
bool namesFailure(const std::string &Form) {
  constexpr std::string_view Heading = "ERROR:";
  return hasWord(Form, FailureWords) ||
         (hasWord(Form, "not") && hasWord(Form, SuccessWords)) ||
         (Form.starts_with(Heading) && isLetter(Form[Heading.size()]));
}

/// As "0 tests failed" is not.
bool isFailure(const std::string &Form, const PrintedLine &Line) {
  return namesFailure(Form) &&
         (Line.Numbers.size() != 1 || Line.Numbers[0].Value != 0 ||
          Form.find("FAIL") != std::string::npos || Form.starts_with("ERROR"));
}

} // namespace

Output::Output(std::string_view Text, const std::regex *Ignored) {
  // The library's matcher recurses for each character.
  constexpr std::size_t MaxMatched = 4096;
  for (const std::string_view Whole : split(Text, '\n')) {
    PrintedLine Line{std::string(Whole)};
    if (Ignored && std::regex_search(Line.Text.substr(0, MaxMatched), *Ignored))
      continue;
    std::string Form;
    for (std::size_t At = 0; At < Whole.size();)
      if (const auto [Number, Length] = numberAt(Line.Text, At); Length) {
        Form += NumberMark;
        Line.Numbers.push_back(Number);
        At += Length;
      } else if (const char Next = Whole[At++];
                 Next == NumberMark ||
                 std::isspace(static_cast<unsigned char>(Next))) {
        // Blanks vary with the widths of numbers, so they only part words.
        if (!Form.empty() && isLetter(Form.back()) && At < Whole.size() &&
            isLetter(Whole[At]))
          Form += ' ';
      } else {
        Form += Next;
      }
    Line.Varies.resize(Line.Numbers.size());
    if (!Form.empty())
      ByForm[Form].push_back(std::move(Line));
  }
}

std::span<const PrintedLine> Output::linesOf(const std::string &Form) const {
  const auto Found = ByForm.find(Form);
  return Found == ByForm.end() ? std::span<const PrintedLine>() : Found->second;
}

void Output::addEqualRun(const Output &Other) {
  std::size_t OnlyThere = 0;
  for (const auto &[Form, Lines] : Other.ByForm)
    if (!ByForm.contains(Form)) {
      UnsteadyForms.insert(Form);
      OnlyThere += Lines.size();
    }
  ChangingLines = std::max(ChangingLines, OnlyThere);
  for (auto &[Form, Lines] : ByForm) {
    const auto Others = Other.linesOf(Form);
    if (Others.size() != Lines.size()) {
      UnsteadyForms.insert(Form);
      continue;
    }
    std::vector<bool> AnyVaries(Lines[0].Numbers.size());
    for (std::size_t Row = 0; Row < Lines.size(); ++Row)
      for (std::size_t Next = 0; Next < AnyVaries.size(); ++Next)
        if (!areClose(Lines[Row].Numbers[Next], Others[Row].Numbers[Next],
                      RoundingOfSameCode))
          AnyVaries[Next] = Lines[Row].Varies[Next] = true;
    // A time can be the same twice by chance. Lines without words may have
    // nothing in common, though.
    if (std::ranges::any_of(Form, isLetter))
      for (PrintedLine &Line : Lines)
        for (std::size_t Next = 0; Next < AnyVaries.size(); ++Next)
          Line.Varies[Next] = Line.Varies[Next] || AnyVaries[Next];
  }
}

std::string Output::changeFrom(const Output &Before,
                               const Output *OnHost) const {
  std::set<std::string> Forms;
  for (const Output *Run : {this, &Before})
    for (const auto &[Form, Lines] : Run->ByForm)
      if (!Before.UnsteadyForms.contains(Form) &&
          !(OnHost && OnHost->UnsteadyForms.contains(Form)))
        Forms.insert(Form);
  std::size_t Allowed = Before.ChangingLines;
  // The words of a rate can change with it, as from MB/s to GB/s.
  for (const Output *Run : {&Before, OnHost ? OnHost : &Before})
    for (const auto &[Form, Lines] : Run->ByForm)
      if (!ByForm.contains(Form) && isMeasurement(Lines) &&
          (Forms.erase(Form) || !Before.ByForm.contains(Form)))
        Allowed += Lines.size();
  for (const std::string &Form : Forms) {
    const auto New = linesOf(Form), Old = Before.linesOf(Form),
               Host = OnHost ? OnHost->linesOf(Form)
                             : std::span<const PrintedLine>();
    if (Old.empty() && Host.empty() && New.size() <= Allowed) {
      Allowed -= New.size();
      continue;
    }
    std::size_t Row = 0;
    while (Row < New.size() &&
           isExplained(New[Row], lineAt(Old, Row), lineAt(Host, Row)))
      ++Row;
    if (Row < New.size() ||
        (New.size() != Old.size() && (!OnHost || New.size() != Host.size())))
      return phraseOfChange(lineAt(New, Row), lineAt(Old, Row)) +
             (OnHost
                  ? ", and the host alone prints " + quoted(lineAt(Host, Row))
                  : "");
  }
  return {};
}

Output Output::withFormsOf(const Output &Other) const {
  Output Common = *this;
  std::erase_if(Common.ByForm, [&Other](const auto &Entry) {
    return !Other.ByForm.contains(Entry.first);
  });
  return Common;
}

bool Output::reportsFailure() const {
  return std::ranges::any_of(ByForm, [](const auto &Entry) {
    return isFailure(Entry.first, Entry.second[0]);
  });
}

std::string Output::worseCheckThan(const Output &Before) const {
  for (const auto &[Form, Lines] : Before.ByForm)
    if (hasWord(Form, SuccessWords) && !namesFailure(Form) &&
        !Before.UnsteadyForms.contains(Form) &&
        linesOf(Form).size() < Lines.size())
      return "it no longer prints " + quoted(&Lines.back());
  if (Before.reportsFailure())
    return {};
  for (const auto &[Form, Lines] : ByForm) {
    const auto Old = Before.linesOf(Form);
    for (std::size_t Row = 0; Row < Lines.size() && namesFailure(Form); ++Row)
      if (Row < Old.size() ? hasGrown(Lines[Row], Old[Row])
                           : isFailure(Form, Lines[Row]))
        return phraseOfChange(&Lines[Row], lineAt(Old, Row));
  }
  return {};
}

std::string Output::lostAgreementWith(const Output &Before,
                                      bool AcrossLines) const {
  // The numbers that have stayed, and the old values of those that have not.
  std::set<double> Stayed;
  std::map<double, std::string> Changed;
  for (const auto &[Form, Old] : Before.ByForm) {
    const auto New = linesOf(Form);
    if (Before.UnsteadyForms.contains(Form) || isMeasurement(Old))
      continue;
    if (New.empty())
      return "it no longer prints " + quoted(&Old.back());
    for (std::size_t Row = 0; Row < std::min(Old.size(), New.size()); ++Row) {
      if (!AcrossLines) {
        Stayed.clear();
        Changed.clear();
      }
      for (std::size_t Next = 0; Next < Old[Row].Numbers.size(); ++Next) {
        const PrintedNumber &Was = Old[Row].Numbers[Next];
        if (Old[Row].Varies[Next] || !std::isfinite(Was.Value))
          continue;
        const bool Stays =
            areClose(New[Row].Numbers[Next], Was, RoundingOfHost);
        if (!Stays &&
            (hasWord(Form, SuccessWords) ||
             (hasWord(Form, ErrorWords) && hasGrown(New[Row], Old[Row]))))
          return phraseOfChange(&New[Row], &Old[Row]);
        // These two are equal to much else by chance.
        if (Was.Value == 0 || Was.Value == 1)
          continue;
        if (Stays)
          Stayed.insert(Was.Value);
        else
          Changed.try_emplace(Was.Value, phraseOfChange(&New[Row], &Old[Row]));
        if (Stayed.contains(Was.Value) && Changed.contains(Was.Value))
          return Changed[Was.Value];
      }
    }
  }
  for (const auto &[Form, New] : ByForm)
    if (!Before.ByForm.contains(Form) && hasWord(Form, ErrorWords))
      return phraseOfChange(New.data(), nullptr);
  return {};
}

std::size_t Output::countOfSteadyLines() const {
  std::size_t Count = 0;
  for (const auto &[Form, Lines] : ByForm)
    if (!UnsteadyForms.contains(Form))
      Count += std::ranges::count_if(Lines, [](const PrintedLine &Line) {
        return !std::ranges::count(Line.Varies, true);
      });
  return Count;
}

} // namespace ompxray
