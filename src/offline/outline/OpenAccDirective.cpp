#include "offline/outline/OpenAccDirective.h"

namespace ompxray {
namespace {

struct Counterpart {
  std::string_view OfOpenAcc, OfOpenMp, MapType;
};

constexpr Counterpart Counterparts[] = {
#define OMPXRAY_CLAUSE(OfOpenAcc, OfOpenMp, MapType)                           \
  {OfOpenAcc, OfOpenMp, MapType},
#include "explain/OpenAcc.def"
};

std::vector<std::string> openMpWordsOf(const Directive &Given) {
  const std::string &Name = Given.Words[0];
  const bool SharesLoop = Given.has("loop") && !Given.has("seq");
  if (Name == "loop")
    return {SharesLoop ? "loop" : "seq"};
  if (Name == "parallel" || Name == "kernels" || Name == "serial")
    return SharesLoop && Name != "serial"
               ? std::vector<std::string>{"target", Name, "loop"}
               : std::vector<std::string>{"target", Name};
  if (Name == "data" || Name == "host_data")
    return {"target", "data"};
  if (Name == "enter" || Name == "exit")
    return {"target", Name, "data"};
  if (Name == "update")
    return {"target", Name};
  return {Name == "wait" ? "taskwait" : Name};
}

/// False if it has no counterpart.
bool translate(Clause &Given, const Directive &In) {
  std::string_view Name = Given.Name;
  if (Name.starts_with("present_or_"))
    Name.remove_prefix(std::string_view("present_or_").size());
  else if (Name.starts_with("pc"))
    Name.remove_prefix(1);
  const auto *Row =
      std::ranges::find(Counterparts, Name, &Counterpart::OfOpenAcc);
  // On a compute construct, self is a condition.
  if (Name == "self" && !In.has("update"))
    Row = std::ranges::find(Counterparts, "if", &Counterpart::OfOpenAcc);
  if (Row == std::end(Counterparts))
    return false;
  if (!Row->MapType.empty()) {
    Given.IsOpaque |= !Given.Modifiers.empty();
    Given.Modifiers = {
        {{Given.Where.Begin, Given.Where.Begin + Given.Name.size()},
         std::string(Name == "delete" && In.has("finalize") ? Name
                                                            : Row->MapType)}};
    if (Name == "present" || Name == "no_create")
      Given.Modifiers.push_back({.Text = "present"});
  }
  Given.Name = Row->OfOpenMp;
  return true;
}

void translate(Statement &Step) {
  for (Statement &Part : Step.Parts)
    translate(Part);
  Directive &Own = Step.Omp;
  if (Own.IsInMacro && !Own.has("target"))
    Own.Words = {"target", "data"};
  if (!Own.IsOpenAcc)
    return;
  const Directive Given = Own;
  Own.Words = openMpWordsOf(Given);
  Own.Clauses.clear();
  for (Clause Next : Given.Clauses)
    if (translate(Next, Given))
      Own.Clauses.push_back(std::move(Next));
  if (Given.has("finalize") && !Own.has("finalize"))
    Own.Words.emplace_back("finalize");
}

} // namespace

void translateOpenAcc(UnitOutline &Unit) {
  for (FunctionOutline &Function : Unit.Functions)
    translate(Function.Body);
}

std::string openAccClauseFor(const Clause &Old, std::string_view Type) {
  const auto *Row = std::ranges::find(
      Counterparts, Type,
      Old.Name == "map" ? &Counterpart::MapType : &Counterpart::OfOpenMp);
  return std::string(Row == std::end(Counterparts) ? Type : Row->OfOpenAcc);
}

} // namespace ompxray
