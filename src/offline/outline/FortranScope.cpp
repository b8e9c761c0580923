#include "offline/outline/FortranScope.h"

namespace ompxray {

FortranScope::Variable &FortranScope::add(std::string_view Name) {
  const std::string Key(Name);
  return Variables.try_emplace(Key, Key + Suffix).first->second;
}

void FortranScope::declareEntities(const FortranLine &Line) {
  const TokenSpan All = Line.Words;
  std::size_t First = std::ranges::find(All, "::") - All.begin() + 1;
  if (First > All.size()) {
    First = All[0] == "double" ? 2 : 1;
    if (First < All.size() && All[First] == "*")
      First += 2;
    else if (First < All.size() && All[First] == "(")
      First = endOfOperand(All, First + 1) + 1;
  }
  const auto Has = [&](auto... Attributes) {
    return (std::ranges::count(All.first(std::min(First, All.size())),
                               Attributes) ||
            ...);
  };
  for (std::size_t Next = First; Next < All.size();
       Next = endOfOperand(All, Next, ",") + 1) {
    if (!isName(All[Next]))
      continue;
    Variable &Declared = add(All[Next]);
    Declared.IsArray |=
        Has("dimension") || (Next + 1 < All.size() && All[Next + 1] == "(");
    Declared.IsPointer |= Has("pointer");
    Declared.IsTarget |= Has("target");
    Declared.IsAggregate |= Has("type", "class", "allocatable", "character");
  }
}

bool FortranScope::declare(const FortranLine &Line) {
  if (Line.startsWith({"integer", "real", "double", "doubleprecision",
                       "logical", "character", "complex", "type", "class",
                       "dimension", "allocatable", "pointer", "target"})) {
    declareEntities(Line);
    return true;
  }
  if (Line.startsWith({"use"})) {
    const auto Only = std::ranges::find(Line.Words, "only");
    SeesOtherNames |= Only == Line.Words.end();
    for (auto Word = Only; Word != Line.Words.end(); ++Word)
      if (Word != Only && isName(*Word))
        Imported.emplace(*Word);
    return true;
  }
  HasAliases |= Line.startsWith({"equivalence", "common", "include"});
  return Line.startsWith({"implicit",    "import",    "parameter", "save",
                          "data",        "external",  "intrinsic", "namelist",
                          "equivalence", "common",    "include",   "intent",
                          "optional",    "value",     "volatile",  "private",
                          "public",      "protected", "procedure", "contiguous",
                          "format"});
}

void FortranScope::use(const FortranScope &Module) {
  for (const auto &[Name, Declared] : Module.Variables)
    if (Variables.emplace(Name, Declared).second)
      Imported.insert(Name);
  PlainComponents.insert(Module.PlainComponents.begin(),
                         Module.PlainComponents.end());
  SeesOtherNames |= Module.SeesOtherNames;
}

const FortranScope::Variable *FortranScope::find(std::string_view Name) const {
  const auto Found = Variables.find(Name);
  return Found != Variables.end() ? &Found->second
         : Host                   ? Host->find(Name)
                                  : nullptr;
}

bool FortranScope::isPlainComponent(std::string_view Name) const {
  return PlainComponents.contains(Name) ||
         (Host && Host->isPlainComponent(Name));
}

std::string FortranScope::storageOf(TokenSpan Path) const {
  if (Path.empty() || !isName(Path[0]))
    return {};
  const Variable *Declared = find(Path[0]);
  std::string Storage = Declared ? Declared->Storage : std::string(Path[0]);
  if (Declared && Declared->IsPointer)
    Storage += '*';
  for (std::size_t Next = 1; Next < Path.size(); ++Next) {
    if (Path[Next] == "(")
      Next = endOfOperand(Path, Next + 1);
    else if (Path[Next] != "%" || ++Next == Path.size())
      return {};
    else
      Storage.append(".")
          .append(Path[Next])
          .append(isPlainComponent(Path[Next]) ? "" : "*");
  }
  return Storage;
}

} // namespace ompxray
