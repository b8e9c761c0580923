#include "offline/outline/FortranOutline.h"

#include "offline/outline/FortranBody.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

class FortranUnits {
public:
  explicit FortranUnits(const SourceFile &File);

  UnitOutline Result{.HasCommand = true};

private:
  const FortranLine &takeLine() {
    return *std::exchange(Rest, Rest.subspan(1)).data();
  }
  void takeUse(const FortranLine &Line, FortranScope &Scope);
  void takeTypeDefinition(FortranScope &Scope);
  void takeSpecification(FortranScope &Scope);
  /// Takes the procedures after `contains`, and the end of their host.
  void takeContained(const FortranScope &Host, int DepthLeft);
  void takeProcedure(const FortranScope *Host, int DepthLeft);
  void addLocals(const FortranScope &Scope, FunctionOutline &Into) const;
  void resolveCalls(Statement &Step);

  const SourceFile &File;
  const FortranLines Lines;
  std::span<const FortranLine> Rest;
  std::set<std::string_view> Procedures;
  std::map<std::string_view, FortranScope> Modules;
  std::multimap<std::string, std::size_t> Indices;
  bool NeedsOtherFiles = false;
};

FortranUnits::FortranUnits(const SourceFile &File)
    : File(File), Lines(File), Rest(Lines.All) {
  constexpr int MaxNesting = 3;
  for (const FortranLine &Line : Rest)
    if (const std::size_t Name = Line.procedureNameAt())
      Procedures.insert(Line.Words[Name]);
  while (!Rest.empty()) {
    if (Rest[0].procedureNameAt()) {
      takeProcedure(nullptr, MaxNesting);
    } else if (const FortranLine &Line = takeLine();
               Line.startsWith({"module", "submodule"})) {
      FortranScope &Module =
          Modules.try_emplace(Line.Words.back(), nullptr, "").first->second;
      takeSpecification(Module);
      takeContained(Module, MaxNesting);
    }
  }
  for (FunctionOutline &Procedure : Result.Functions)
    resolveCalls(Procedure.Body);
  if (NeedsOtherFiles ||
      std::ranges::none_of(Result.Functions, &FunctionOutline::IsMain))
    return;
  for (FunctionOutline &Procedure : Result.Functions)
    Procedure.HasOtherCallers = false;
  for (const auto &[Name, Module] : Modules)
    for (const auto &[Own, Declared] : Module.Variables)
      if (!Declared.IsTarget)
        Result.Unshared.push_back(Declared.Storage);
}

void FortranUnits::takeUse(const FortranLine &Line, FortranScope &Scope) {
  const Tokens &All = Line.Words;
  const auto Colons = std::ranges::find(All, "::");
  const auto Name = Colons == All.end() ? All.begin() + 1 : Colons + 1;
  if (Name == All.end() || Name->starts_with("omp_lib") ||
      Name->starts_with("iso_"))
    return;
  const auto Module = Modules.find(*Name);
  NeedsOtherFiles |= Module == Modules.end();
  // A name that is changed on the way is an alias.
  Scope.HasAliases |= std::ranges::count(All, ">") != 0;
  if (Module == Modules.end())
    Scope.declare(Line);
  else if (&Module->second != &Scope)
    Scope.use(Module->second);
}

void FortranUnits::takeTypeDefinition(FortranScope &Scope) {
  FortranScope Components(nullptr, "");
  while (!Rest.empty() && !Rest[0].ends("type"))
    Components.declare(takeLine());
  for (const auto &[Name, Declared] : Components.Variables)
    if (!Declared.IsPointer)
      Scope.PlainComponents.insert(Name);
}

void FortranUnits::takeSpecification(FortranScope &Scope) {
  for (int Skipped = 0; !Rest.empty(); Rest = Rest.subspan(!Rest.empty())) {
    const FortranLine &Line = Rest[0];
    if (Line.startsWith({"interface", "abstract", "enum"}))
      ++Skipped;
    else if (Skipped)
      Skipped -= Line.ends("interface") || Line.ends("enum");
    else if (Line.startsWith({"type"}) && Line.Words.size() > 1 &&
             Line.Words[1] != "(")
      takeTypeDefinition(Scope);
    else if (Line.startsWith({"use"}))
      takeUse(Line, Scope);
    else if (!Line.Omp.has("declare") && !Line.Omp.has("requires") &&
             !Line.Omp.has("threadprivate") && !Line.Omp.has("routine") &&
             !Scope.declare(Line))
      return;
  }
}

void FortranUnits::takeContained(const FortranScope &Host, int DepthLeft) {
  while (!Rest.empty())
    if (DepthLeft && Rest[0].procedureNameAt())
      takeProcedure(&Host, DepthLeft - 1);
    else if (takeLine().endsUnit())
      return;
}

void FortranUnits::addLocals(const FortranScope &Scope,
                             FunctionOutline &Into) const {
  const auto Add = [&Into](const std::string &Name,
                           const std::string &Storage) {
    if (!std::ranges::count(Into.Locals, Name, &FunctionOutline::Local::Name))
      Into.Locals.push_back({Name, {}, Storage, Storage});
  };
  for (const FortranScope *Next = &Scope; Next; Next = Next->Host) {
    for (const auto &[Name, Declared] : Next->Variables) {
      Add(Name, Declared.Storage);
      if (Declared.IsTarget)
        Into.Body.Uses.push_back(
            {.Storage = Declared.Storage, .Escapes = true});
    }
    for (const std::string &Name : Next->Imported)
      Add(Name, Name);
    Into.IsIrregular |= Next->HasAliases;
  }
}

void FortranUnits::takeProcedure(const FortranScope *Host, int DepthLeft) {
  const FortranLine &Head = takeLine();
  const TokenSpan Named = TokenSpan(Head.Words).subspan(Head.procedureNameAt());
  FortranScope Scope(Host, fmt::format("@{}", Head.Where.Begin));
  FunctionOutline Outline{.Name = std::string(Named[0]),
                          .Path = File.Path,
                          .IsMain = Head.Words[0] == "program"};
  Outline.HasOtherCallers = !Outline.IsMain && (!Host || Host->isModule());
  if (Named.size() > 2 && Named[1] == "(")
    for (const TokenSpan Dummy :
         operandsOf(Named.subspan(2, endOfOperand(Named, 2) - 2)))
      if (!Dummy.empty()) {
        const std::string &Storage = Scope.add(Dummy[0]).Storage;
        Outline.Locals.push_back(
            {std::string(Dummy[0]), {}, Storage, Storage, Storage});
      }
  Outline.ParameterCount = Outline.Locals.size();
  takeSpecification(Scope);
  FortranBody Body(Lines, Rest, Scope, Procedures);
  Outline.Body = Body.takeAll();
  Outline.Definitions = std::move(Body.Definitions);
  Outline.IsIrregular =
      Body.IsIrregular || Rest.empty() ||
      !(Rest[0].endsUnit() || Rest[0].startsWith({"contains"}));
  const Span Whole = Outline.Body.Where = {
      Head.Where.Begin, Rest.empty() ? File.Text.size() : Rest[0].Where.End};
  const auto IsInside = [Whole](std::size_t At) { return Whole.contains(At); };
  Outline.HasConditionalCode =
      std::ranges::any_of(Lines.Conditionals, IsInside);
  Outline.IsIrregular |= std::ranges::any_of(Lines.Includes, IsInside);
  Outline.SeesOtherNames = Scope.seesOtherNames();
  addLocals(Scope, Outline);
  for (FunctionOutline::Local &Next : Outline.Locals) {
    const FortranScope::Variable *Declared = Scope.find(Next.Name);
    Next.Scope = Whole;
    Next.IsScalar = Declared && Declared->isScalar();
  }
  Indices.emplace(Outline.Name, Result.Functions.size());
  Result.Functions.push_back(std::move(Outline));
  takeContained(Scope, DepthLeft);
}

void FortranUnits::resolveCalls(Statement &Step) {
  for (Call &Made : Step.Calls) {
    if (Indices.count(Made.Name) == 1 && !Step.RunsUnknownCode) {
      Made.Callee = Indices.find(Made.Name)->second;
      continue;
    }
    Step.RunsUnknownCode = true;
    for (const Call::Argument &Given : Made.Arguments)
      Step.Uses.push_back(
          {.Storage = Given.Storage, .Reads = true, .Writes = true});
  }
  NeedsOtherFiles |= Step.RunsUnknownCode;
  std::erase_if(Step.Uses,
                [](const Use &Next) { return Next.Storage.empty(); });
  for (Statement &Part : Step.Parts)
    resolveCalls(Part);
}

} // namespace

UnitOutline outlineFortran(const SourceFile &File) {
  return std::move(FortranUnits(File).Result);
}

} // namespace ompxray
