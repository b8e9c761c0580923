#include "offline/outline/FortranEntities.h"

#include "offline/outline/FortranUses.h"
#include "support/Text.h"

#include <algorithm>

namespace ompxray {
namespace {

using EntityKind = FortranEntity::Kind;

/// The attributes of a declaration, and its list of entities.
std::pair<TokenSpan, TokenSpan> partsOfDeclaration(TokenSpan All) {
  std::size_t End = std::ranges::find(All, "::") - All.begin();
  if (End < All.size())
    return {All.first(End), All.subspan(End + 1)};
  End = All[0] == "double" || All[0] == "module" ? 2 : 1;
  if (End < All.size() && All[End] == "*")
    End += 2;
  else if (End < All.size() && All[End] == "(")
    End = endOfOperand(All, End + 1) + 1;
  End = std::min(End, All.size());
  return {All.first(End), All.subspan(End)};
}

/// What stands in the brackets after the first word; empty if none follow it.
TokenSpan bracketsOf(TokenSpan Words) {
  return Words.size() > 2 && Words[1] == "("
             ? Words.subspan(2, endOfOperand(Words, 2) - 2)
             : TokenSpan();
}

void giveShape(FortranEntity &Array, TokenSpan Bounds) {
  using Shape = VariableOutline::Kind;
  Array.IsArray = true;
  Array.Shape = Bounds.back() == ":"   ? Shape::Array
                : Bounds.back() == "*" ? Shape::AssumedSize
                                       : Shape::ExplicitShape;
}

void giveAttribute(FortranEntity &To, TokenSpan Attribute) {
  const std::string_view Word = Attribute.empty() ? "" : Attribute[0];
  const TokenSpan Inside = bracketsOf(Attribute);
  if (Word == "dimension" && !Inside.empty())
    giveShape(To, Inside);
  else if ((Word == "type" || Word == "class" || Word == "extends") &&
           !Inside.empty())
    To.TypeName = Inside[0];
  else if (Word == "private" || Word == "public")
    To.IsPrivate = Word == "private";
  else if (Word == "parameter")
    To.What = EntityKind::Untracked;
  To.IsDeferred |= Word == "allocatable" || Word == "pointer";
  To.IsAllocatable |= Word == "allocatable";
  To.IsSaved |= Word == "save";
}

void declareAll(TokenSpan Line, FortranScoping &Scope) {
  const auto [Attributes, List] = partsOfDeclaration(Line);
  if (List.empty()) {
    Scope.IsPrivate |= Line[0] == "private";
    Scope.SavesAll |= Line[0] == "save";
  }
  for (const TokenSpan Item : operandsOf(List)) {
    if (Item.empty() || !isName(Item[0]))
      continue;
    FortranEntity &Declared = Scope.add(Item[0]);
    for (const TokenSpan Attribute : operandsOf(Attributes))
      giveAttribute(Declared, Attribute);
    if (const TokenSpan Bounds = bracketsOf(Item); !Bounds.empty())
      giveShape(Declared, Bounds);
    Declared.IsSaved |= endOfOperand(Item, 0, "=") < Item.size();
    // A statement that only hides a name says nothing of what it is.
    if (Line[0] != "private" && Line[0] != "public")
      Declared.In = &Scope;
  }
}

void bindAll(TokenSpan Line, FortranScoping &Type) {
  for (const TokenSpan Item : operandsOf(partsOfDeclaration(Line).second))
    if (!Item.empty()) {
      FortranEntity &Binding = Type.add(Item[0]);
      Binding.What = EntityKind::Generic;
      Binding.In = &Type;
      Binding.Specifics.emplace_back(Item.back());
    }
}

void addUse(TokenSpan Line, FortranScoping &Scope) {
  const auto Colons = std::ranges::find(Line, "::");
  const TokenSpan Rest(Colons == Line.end() ? Line.begin() + 1 : Colons + 1,
                       Line.end());
  if (Rest.empty())
    return;
  FortranScoping::Use &New = Scope.Uses.emplace_back(std::string(Rest[0]));
  New.IsOnly = Rest.size() > 3 && Rest[2] == "only" && Rest[3] == ":";
  for (const TokenSpan Item : operandsOf(Rest.subspan(
           std::min<std::size_t>(New.IsOnly ? 4 : 2, Rest.size()))))
    if (!Item.empty())
      New.Listed.emplace_back(Item[0], Item.back());
}

void specify(const FortranLine &Line, FortranScoping &Scope) {
  const TokenSpan All = Line.Words;
  if (Line.startsWith({"use"})) {
    addUse(All, Scope);
  } else if (Scope.IsType && Line.startsWith({"procedure", "generic"})) {
    bindAll(All, Scope);
  } else if (Line.startsWith({"integer", "real", "double", "doubleprecision",
                              "logical", "character", "complex", "type",
                              "class", "dimension", "allocatable", "pointer",
                              "target", "save", "private", "public"})) {
    if (All.size() < 2 || (All[1] != "is" && All[1] != "default"))
      declareAll(All, Scope);
  } else if (Line.startsWith({"parameter", "common", "equivalence", "data"})) {
    for (const std::string_view Word : All.subspan(1))
      if (const auto Found = Scope.Entities.find(Word);
          Found != Scope.Entities.end() && All[0] == "data")
        Found->second.IsSaved = true;
      else if (Found != Scope.Entities.end())
        Found->second.What = EntityKind::Untracked;
  } else if (Line.startsWith({"namelist"})) {
    FortranEntity *Group = nullptr;
    for (std::size_t Next = 1; Next < All.size(); ++Next)
      if (All[Next] == "/" && Next + 2 < All.size()) {
        Group = &Scope.add(All[Next + 1]);
        Group->What = EntityKind::Namelist;
        Group->In = &Scope;
        Next += 2;
      } else if (Group && isName(All[Next])) {
        Group->Specifics.emplace_back(All[Next]);
      }
  } else if (Line.Omp.has("declare")) {
    for (const Clause &List : Line.Omp.Clauses)
      for (const WrittenItem &Item : List.Items)
        if (List.Name != "link")
          Scope.add(lowercase(Item.Text)).IsDeclaredTarget = true;
  }
}

/// The procedures that a line of an interface block adds to its generic name.
std::vector<std::string> specificsIn(const FortranLine &Line) {
  if (const std::size_t At = Line.procedureNameAt())
    return {std::string(Line.Words[At])};
  std::vector<std::string> All;
  if (Line.startsWith({"module", "procedure"}))
    for (const std::string_view Word : partsOfDeclaration(Line.Words).second)
      if (isName(Word))
        All.emplace_back(Word);
  return All;
}

} // namespace

FortranEntity &FortranScoping::add(std::string_view Name) {
  const auto [Entry, IsNew] = Entities.try_emplace(std::string(Name));
  if (IsNew)
    Entry->second = {.Name = std::string(Name),
                     .Key = Key.empty() ? std::string(Name)
                                        : Key + "::" + std::string(Name),
                     .IsComponent = IsType};
  return Entry->second;
}

/// Null if the line opens no scope.
FortranScoping *FortranEntities::open(const FortranLine &Line,
                                      FortranScoping *Host) {
  const TokenSpan All = Line.Words;
  const std::size_t NameAt = Line.procedureNameAt();
  const bool IsType = Host && Line.startsWith({"type"}) && All.size() > 1 &&
                      All[1] != "(" && All[1] != "is";
  if (!NameAt && !IsType) {
    if (Host || !Line.startsWith({"module", "submodule"}))
      return nullptr;
    FortranScoping &Module = Scopes.emplace_back(std::string(All.back()));
    Module.IsModule = true;
    if (All[0] == "submodule" && All.size() > 2)
      Module.Uses.emplace_back(std::string(All[2]));
    return Modules[Module.Key] = &Module;
  }
  const auto [Attributes, List] = partsOfDeclaration(All);
  if (IsType && List.empty())
    return nullptr;
  FortranEntity &Named =
      (Host ? *Host : Global).add(IsType ? List[0] : All[NameAt]);
  FortranScoping &Inner = Scopes.emplace_back(Named.Key, Host);
  Named.What = IsType ? EntityKind::Type : EntityKind::Procedure;
  Named.In = Host ? Host : &Global;
  Named.Inner = &Inner;
  Inner.IsType = IsType;
  for (const TokenSpan Part :
       operandsOf(IsType ? Attributes : bracketsOf(All.subspan(NameAt))))
    if (IsType) {
      giveAttribute(Named, Part);
    } else if (!Part.empty()) {
      FortranEntity &Dummy = Inner.add(Inner.Dummies.emplace_back(Part[0]));
      Dummy.IsDummy = true;
      Dummy.In = &Inner;
    }
  return &Inner;
}

std::map<std::size_t, const FortranScoping *>
FortranEntities::read(const FortranLines &Lines) {
  std::map<std::size_t, const FortranScoping *> Procedures;
  FortranScoping *Scope = nullptr;
  FortranEntity *Generic = nullptr;
  int Interfaces = 0;
  for (const FortranLine &Line : Lines.All) {
    if (Line.startsWith({"interface", "abstract"})) {
      if (!Interfaces++ && Scope && Line.Words.size() == 2 &&
          Line.Words[0] == "interface") {
        Generic = &Scope->add(Line.Words[1]);
        Generic->In = Scope;
        if (Generic->What == EntityKind::Data)
          Generic->What = EntityKind::Generic;
      }
    } else if (Interfaces) {
      if (Generic && Interfaces == 1)
        for (std::string &Name : specificsIn(Line))
          Generic->Specifics.push_back(std::move(Name));
      Interfaces -= Line.ends("interface");
      Generic = Interfaces ? Generic : nullptr;
    } else if (Scope && (Scope->IsType ? Line.ends("type") : Line.endsUnit())) {
      Scope = Scope->Host;
    } else if (FortranScoping *Inner = open(Line, Scope)) {
      Procedures[Line.Where.Begin] = Scope = Inner;
    } else if (Scope) {
      specify(Line, *Scope);
    }
  }
  return Procedures;
}

const FortranEntities::Names &
FortranEntities::namesIn(const FortranScoping &Scope) const {
  const auto [Entry, IsNew] = Visible.try_emplace(&Scope);
  Names &All = Entry->second;
  if (!IsNew)
    return All;
  for (const auto &[Name, Own] : Scope.Entities)
    if (Own.In)
      All[Name] = &Own;
  for (const FortranScoping::Use &Used : Scope.Uses) {
    const auto Module = Modules.find(Used.Module);
    if (Module == Modules.end() || Module->second == &Scope)
      continue;
    const FortranScoping &From = *Module->second;
    for (const auto &[Name, Offered] : namesIn(From)) {
      const auto Mention = From.Entities.find(Name);
      if (Mention == From.Entities.end()
              ? From.IsPrivate
              : Mention->second.IsPrivate.value_or(From.IsPrivate))
        continue;
      bool IsListed = false;
      for (const auto &[Local, Original] : Used.Listed)
        if (Original == Name) {
          All.try_emplace(Local, Offered);
          IsListed = true;
        }
      if (!IsListed && !Used.IsOnly)
        All.try_emplace(Name, Offered);
    }
  }
  return All;
}

const FortranEntity *FortranEntities::find(const FortranScoping &In,
                                           std::string_view Name) const {
  for (const FortranScoping *Scope = &In;; Scope = Scope->Host) {
    const Names &Known = namesIn(Scope ? *Scope : Global);
    if (const auto Found = Known.find(Name); Found != Known.end())
      return Found->second;
    if (!Scope)
      return nullptr;
  }
}

const FortranEntity *FortranEntities::memberOf(const FortranEntity &Data,
                                               std::string_view Name) const {
  const FortranEntity *Type = &Data;
  // No type extends itself, unless the source is wrong.
  for (std::size_t Left = Scopes.size(); Left && Type->In; --Left) {
    Type = find(*Type->In, Type->TypeName);
    if (!Type || !Type->Inner)
      return nullptr;
    if (const auto Found = Type->Inner->Entities.find(Name);
        Found != Type->Inner->Entities.end())
      return &Found->second;
  }
  return nullptr;
}

} // namespace ompxray
