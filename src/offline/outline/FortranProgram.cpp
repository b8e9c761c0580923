#include "offline/outline/FortranProgram.h"

#include "offline/outline/FortranOutline.h"
#include "offline/outline/FortranTerms.h"
#include "offline/outline/OpenAccDirective.h"

namespace ompxray {
namespace {

bool isVariable(const FortranEntity &Named) {
  return Named.In && Named.What == FortranEntity::Kind::Data;
}

bool isStatic(const FortranEntity &Named) {
  return !Named.IsDummy &&
         (Named.In->IsModule || Named.In->SavesAll || Named.IsSaved);
}

VariableOutline outlineOfEntity(const FortranEntity &Named, std::string Name) {
  using Shape = VariableOutline::Kind;
  return {.Key = Named.Key,
          .Name = std::move(Name),
          .What = Named.hasDescriptor()
                      ? (Named.IsDummy && Named.IsArray ? Named.Shape
                                                        : Shape::Array)
                  : Named.IsDummy          ? Shape::Reference
                  : Named.TypeName.empty() ? Shape::Scalar
                                           : Shape::Aggregate,
          .Scope = {0, SourceFile::MaxSize},
          .PointeeSize = Named.hasDescriptor(),
          .IsStatic = isStatic(Named),
          .IsDeclaredTarget = Named.IsDeclaredTarget};
}

Term declarationOf(const FortranEntities &Program, const FortranEntity &Named) {
  Term Made{Term::Kind::Declare, Named.Key};
  const FortranEntity *Type = Program.find(*Named.In, Named.TypeName);
  const bool HoldsArrays =
      Type && Type->Inner &&
      std::ranges::any_of(Type->Inner->Entities, [](const auto &Part) {
        return Part.second.IsArray && !Part.second.IsDeferred;
      });
  if (Named.IsArray ? !Named.IsDeferred : !Named.IsDeferred && !HoldsArrays)
    Made.Operands = {FortranTerms::wholeSize()};
  return Made;
}

void addVariables(const FortranEntities &Program, const FortranScoping &Scope,
                  FunctionOutline &Procedure) {
  std::set<std::string_view> Taken;
  for (const std::string &Name : Scope.Dummies) {
    Procedure.Variables.push_back(
        outlineOfEntity(Scope.Entities.at(Name), Name));
    Taken.insert(Name);
  }
  Procedure.ArgumentCount = Scope.Dummies.size();
  const std::size_t At = Procedure.Body.Where.Begin;
  Statement Start{.Where = {At, At}};
  // An internal procedure has its host's own variables through its frame.
  for (const FortranScoping *Next = &Scope; Next; Next = Next->Host)
    for (const auto &[Name, Named] : Program.namesIn(*Next)) {
      if (!Taken.insert(Name).second || !isVariable(*Named) ||
          (Next != &Scope && !isStatic(*Named)))
        continue;
      Procedure.Variables.push_back(outlineOfEntity(*Named, Name));
      if (!isStatic(*Named))
        Start.Terms.push_back(declarationOf(Program, *Named));
    }
  Procedure.Body.Parts.insert(Procedure.Body.Parts.begin(), std::move(Start));
}

/// What belongs to no one file.
void addStatics(const FortranEntities &Program, UnitOutline &Into) {
  for (const FortranScoping &Scope : Program.scopes())
    for (const auto &[Name, Named] : Scope.Entities)
      if (isVariable(Named) && !Scope.IsType && isStatic(Named)) {
        Into.Statics.push_back(outlineOfEntity(Named, Name));
        Into.Start.push_back(declarationOf(Program, Named));
      }
}

std::vector<std::string> publicComponentsOf(const FortranEntities &Program) {
  std::vector<std::string> All;
  for (const FortranScoping &Scope : Program.scopes())
    for (const auto &[Name, Named] : Scope.Entities)
      if (Scope.IsType && !Named.IsPrivate.value_or(Scope.IsPrivate))
        All.push_back(Named.Key);
  return All;
}

} // namespace

std::vector<UnitOutline>
outlineFortranProgram(std::span<const SourceFile *const> Files) {
  FortranEntities Program;
  std::deque<FortranLines> Lines;
  std::vector<std::map<std::size_t, const FortranScoping *>> Scopes;
  for (const SourceFile *File : Files)
    Scopes.push_back(Program.read(Lines.emplace_back(*File)));
  std::vector<UnitOutline> Units;
  for (std::size_t Index = 0; Index != Files.size(); ++Index) {
    UnitOutline &Unit = Units.emplace_back(outlineFortran(*Files[Index]));
    if (Files[Index]->IsOpenAcc)
      translateOpenAcc(Unit);
    std::erase_if(Unit.Functions, [&](const FunctionOutline &Procedure) {
      return !Scopes[Index].contains(Procedure.Body.Where.Begin);
    });
    for (FunctionOutline &Procedure : Unit.Functions) {
      const FortranScoping &Scope = *Scopes[Index][Procedure.Body.Where.Begin];
      FortranTerms(Program, Lines[Index], Scope, Procedure)
          .addTo(Procedure.Body);
      std::vector<VariableOutline> Associated =
          std::exchange(Procedure.Variables, {});
      addVariables(Program, Scope, Procedure);
      Procedure.Variables.insert(Procedure.Variables.end(), Associated.begin(),
                                 Associated.end());
      Procedure.Key = Scope.Key;
      Procedure.Class = Scope.Host ? Scope.Host->Key : "";
      Procedure.IsNested = Scope.Host && !Scope.Host->IsModule;
    }
    Unit.PublicMembers = publicComponentsOf(Program);
    if (!Index)
      addStatics(Program, Unit);
  }
  return Units;
}

} // namespace ompxray
