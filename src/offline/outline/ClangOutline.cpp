#include "offline/outline/ClangOutline.h"

#include "support/Subprocess.h"
#include "support/Text.h"

#include <nlohmann/json.hpp>
#include <regex>

namespace ompxray {

// NOLINTBEGIN(readability-identifier-naming): the library looks for these
// names.
void from_json(const nlohmann::json &Pair, Span &Into) {
  Into = {Pair.at(0), Pair.at(1)};
}
void to_json(nlohmann::json &Into, const Span &Part) {
  Into = {Part.Begin, Part.End};
}
// NOLINTEND(readability-identifier-naming)

// Fields that ompxray-outline leaves out keep their defaults.
#define OMPXRAY_READS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
OMPXRAY_READS(WrittenItem, Where, Text)
OMPXRAY_READS(Clause, Name, Where, PreviousEnd, Modifiers, Items, IsOpaque)
OMPXRAY_READS(Directive, Words, Clauses, Where, InLastLine, IsInMacro)
OMPXRAY_READS(FunctionOutline::Local, Name, Scope)
OMPXRAY_READS(FunctionOutline::OuterName, Name, IsSetOnce, IsGlobal)
OMPXRAY_READS(FunctionOutline::Assignment, Name, At)
OMPXRAY_READS(FunctionOutline::Allocation, Name, Where, Counts, ElementSize,
              IsOwnCall, SetAt, CopyOf)
OMPXRAY_READS(FunctionOutline::Anchor, At, IsAfter)
OMPXRAY_READS(FunctionOutline::HostCode, Where, First, Last, Statements, Names,
              CallsUnknownCode, IsCondition)
OMPXRAY_READS(FunctionOutline::Call, Callee, At, Arguments)
OMPXRAY_READS(FunctionOutline::ArrayUse, Name, Element, ElementSize,
              HasPointers, IsConstant, IsAssigned, IsFilled, LoopsInSubscript)
OMPXRAY_READS(FunctionOutline::ScalarUse, Name, Operator, IsSharedInside)
OMPXRAY_READS(FunctionOutline::CountedLoop, Bound, BoundAsFactor)
OMPXRAY_READS(FunctionOutline::Region, Where, Omp, NextStatement, EndOfBlock,
              Arrays, Scalars, Loops, LoopsInTripCount)
OMPXRAY_READS(FunctionOutline, Name, Body, Locals, ParameterCount, Outer,
              Assignments, Stores, Allocations, Deallocations, Loops, HostCodes,
              Calls, Regions, LastStatement, IsSharedTemplate, HasTasks,
              ListsAllVariables, ReturnsEarly, EndsWithReturn,
              HasConditionalCode)
OMPXRAY_READS(FileOutline, Path, Functions)
OMPXRAY_READS(UnitOutline, Files, Constants, HasCommand, Error)

namespace {

/// The program for the version of clang that compiled the unit, or else for the
/// nearest, a newer one before an older.
std::filesystem::path outlinerFor(const ClangTools &Tools,
                                  const std::string &Producer) {
  std::smatch Parts;
  const std::int64_t Wanted =
      std::regex_search(Producer, Parts,
                        std::regex(R"(clang version (\d{1,3})\.)"))
          ? *parseInteger(Parts.str(1))
          : 0;
  std::map<std::pair<bool, std::int64_t>, std::filesystem::path> ByDistance;
  std::error_code Missing;
  for (const auto &Entry :
       std::filesystem::directory_iterator(Tools.Folder, Missing))
    if (const std::string Name = Entry.path().filename();
        exists(Entry.path() / "ompxray-outline", Missing)) {
      const std::int64_t Major =
          parseInteger(Name.substr(std::string_view("llvm").size()))
              .value_or(0);
      ByDistance[{Major < Wanted, std::abs(Major - Wanted)}] =
          Entry.path() / "ompxray-outline";
    }
  return ByDistance.empty() ? "" : ByDistance.begin()->second;
}

} // namespace

std::optional<UnitOutline> outlineWithClang(const ClangTools &Tools,
                                            const CompileUnit &Unit,
                                            const MovedFolder &Checkout) {
  const std::string Program = outlinerFor(Tools, Unit.Producer);
  if (Program.empty())
    return std::nullopt;
  const ProgramOutput Output =
      outputOf({Program, Unit.Folder, Unit.File, Unit.Producer, Tools.Database,
                Checkout.From, Checkout.To});
  // The outline is the last line. LLVM may have complained before it.
  const auto Lines = split(Output.Text, '\n');
  auto Fields = nlohmann::json::parse(
      Lines[Lines.size() - std::min<std::size_t>(Lines.size(), 2)], nullptr,
      false);
  if (!Fields.is_object())
    return UnitOutline{.HasCommand = true,
                       .Error = Output.Text.empty()
                                    ? "clang has ended without a result"
                                    : std::string(Lines[0])};
  return Fields;
}

} // namespace ompxray
