#include "fixes/Outline.h"

#include "support/Text.h"

#include <nlohmann/json.hpp>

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

// Fields that the plugin leaves out keep their defaults.
#define OMPXRAY_READS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
OMPXRAY_READS(FunctionOutline::Local, Name, Scope)
OMPXRAY_READS(FunctionOutline::OuterName, Name, IsSetOnce, IsGlobal)
OMPXRAY_READS(FunctionOutline::Assignment, Name, At)
OMPXRAY_READS(FunctionOutline::Allocation, Name, Where, Counts, ElementSize,
              IsOwnCall, SetAt, CopyOf)
OMPXRAY_READS(FunctionOutline::Anchor, At, IsAfter)
OMPXRAY_READS(FunctionOutline::Run, Where, First, Last, Statements,
              CallsUnknownCode, IsCondition)
OMPXRAY_READS(FunctionOutline::Call, Callee, At, Arguments)
OMPXRAY_READS(FunctionOutline::ArrayUse, Name, Element, ElementSize,
              HasPointers, IsConstant, IsAssigned, IsFilled)
OMPXRAY_READS(FunctionOutline::ScalarUse, Name, Operator, IsSharedInside)
OMPXRAY_READS(FunctionOutline::Region, Where, Arrays, Scalars)
OMPXRAY_READS(FunctionOutline, Name, Body, Locals, ParameterCount, Outer,
              Assignments, Stores, Allocations, Loops, Runs, Calls, Regions,
              IsSharedTemplate, HasTasks, ListsAllVariables, ReturnsEarly)
OMPXRAY_READS(FileOutline, Path, Checksum, Functions)

std::vector<FileOutline> readOutlines(std::string_view Text) {
  std::vector<FileOutline> Files;
  for (const std::string_view Line : split(Text, '\n'))
    try {
      Files.push_back(nlohmann::json::parse(Line));
    } catch (const nlohmann::json::exception &) {
      continue;
    }
  return Files;
}

} // namespace ompxray
