#include "offline/fixes/ProgramSources.h"

#include "offline/outline/FortranDirective.h"
#include "offline/outline/FortranLines.h"
#include "offline/outline/FortranOutline.h"
#include "offline/outline/OpenAccDirective.h"
#include "source/Suffixes.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

/// A report may come from another checkout, whose paths lead to the same files
/// from the working folder.
MovedFolder checkoutOf(const Remedy &Of, const std::string &File) {
  const std::string &RanIn = Of.WorkingFolder;
  std::error_code Missing;
  const std::string Here = fs::current_path(Missing);
  return withinWorkingFolder(File) == File && !RanIn.empty() &&
                 File.starts_with(RanIn + '/') &&
                 fs::exists(Here + File.substr(RanIn.size()), Missing)
             ? MovedFolder{RanIn, Here}
             : MovedFolder{};
}

/// The units that may have the file: itself, or else all that could include it.
std::vector<CompileUnit> unitsAround(const Remedy &Of,
                                     const remedy::Source &File) {
  for (const CompileUnit &Unit : Of.Units)
    if (std::ranges::count(
            File.Names,
            (fs::path(Unit.Folder) / Unit.File).lexically_normal().string()))
      return {Unit};
  std::vector<CompileUnit> All = Of.Units;
  std::erase_if(
      All, [](const CompileUnit &Unit) { return isFortranFile(Unit.File); });
  // A binary without debug information names no units.
  if (kindOfFile(File.Path) == FileKind::Unit && All.empty())
    All.push_back({fs::path(File.Path).parent_path(), File.Path});
  return All;
}

/// What edits must keep of a Fortran file: the statements, and how many lines
/// look like a directive without being part of one.
std::pair<std::vector<std::string>, int> shapeOf(SourceFile File,
                                                 bool IsOpenAcc) {
  File.IsOpenAcc = IsOpenAcc;
  const FortranLines Lines(File);
  std::vector<std::string> Statements;
  std::set<unsigned> InDirectives;
  for (const FortranLine &Next : Lines.All)
    if (!Next.Words.empty())
      Statements.push_back(fmt::to_string(fmt::join(Next.Words, " ")));
    else
      for (unsigned Line = File.lineAt(Next.Where.Begin);
           Line <= File.lineAt(Next.Where.End); ++Line)
        InDirectives.insert(Line);
  int Stray = 0;
  for (unsigned Line = 1; Line <= File.lineAt(File.Text.size()); ++Line)
    Stray += hasSentinel(File, Line) && !InDirectives.contains(Line);
  return {std::move(Statements), Stray};
}

} // namespace

std::shared_ptr<const OutlinedUnit>
ProgramSources::outlineOf(const CompileUnit &Unit,
                          const MovedFolder &Checkout) {
  const auto [Entry, IsNew] = Units.try_emplace({Unit, Checkout.From});
  auto Parsed = IsNew ? outlineWithClang(Tools, Unit, Checkout) : std::nullopt;
  if (Parsed && !Parsed->Error.empty())
    Tell(fmt::format("cannot parse {}: {}", withinWorkingFolder(Unit.File),
                     Parsed->Error));
  if (Parsed && Unit.isOpenAcc())
    translateOpenAcc(*Parsed);
  if (Parsed)
    Entry->second = std::make_shared<OutlinedUnit>(std::move(*Parsed));
  return Entry->second;
}

std::string ProgramSources::errorAfterEdits(const SourceFile &Old,
                                            const SourceFile &New) {
  if (Old.IsFortran)
    return shapeOf(Old, false) == shapeOf(New, false) &&
                   shapeOf(Old, true) == shapeOf(New, true)
               ? ""
               : "its statements would no longer be read as they are";
  // The edits of a merged report come with no compile command.
  const auto &[Unit, Checkout] =
      Commands
          .try_emplace(Old.Path,
                       CompileUnit{fs::path(Old.Path).parent_path(), Old.Path},
                       MovedFolder{})
          .first->second;
  const auto After = outlineWithClang(Tools, Unit, Checkout, &New);
  const auto Before = After && !After->Error.empty()
                          ? outlineWithClang(Tools, Unit, Checkout)
                          : std::nullopt;
  return After && Before && Before->Error.empty() ? After->Error : "";
}

Obstacle ProgramSources::addOutline(const Remedy &Of,
                                    const remedy::Source &Recorded,
                                    OutlinedFile &Into) {
  if (kindOfFile(Recorded.Path) == FileKind::FixedFormFortran)
    return Obstacle::FixedForm;
  if (Into.Source.IsFortran) {
    UnitOutline Read = outlineFortran(Into.Source);
    if (Into.Source.IsOpenAcc)
      translateOpenAcc(Read);
    Into.Unit = std::make_shared<OutlinedUnit>(std::move(Read));
    return Obstacle::None;
  }
  Obstacle Why = Obstacle::NotInOutline;
  for (const CompileUnit &Unit : unitsAround(Of, Recorded)) {
    const MovedFolder Checkout = checkoutOf(Of, Recorded.Path);
    const auto Parsed = outlineOf(Unit, Checkout);
    if (!Parsed)
      return Obstacle::NoClang;
    if (!Parsed->Error.empty())
      Why = Parsed->HasCommand ? Obstacle::CannotParse : Obstacle::NoCommand;
    if (std::ranges::count(Parsed->Functions, Into.Source.Path,
                           &FunctionOutline::Path)) {
      Into.Unit = Parsed;
      Commands.try_emplace(Into.Source.Path, Unit, Checkout);
      return Obstacle::None;
    }
  }
  return Why;
}

ProgramSources::Opened ProgramSources::open(const Remedy &Of,
                                            const Place &Where) {
  const std::string Name =
      (fs::path(Where.Folder) / Where.File).lexically_normal();
  const auto Recorded =
      std::ranges::find_if(Of.Sources, [&Name](const remedy::Source &File) {
        return std::ranges::count(File.Names, Name) != 0;
      });
  if (Recorded == Of.Sources.end())
    return {nullptr, Obstacle::NoSource};
  const auto [Entry, IsNew] =
      Files.try_emplace({Recorded->Path, Recorded->Checksum, Recorded->IsNewer,
                         unitsAround(Of, *Recorded)});
  Opened &Result = Entry->second;
  if (!IsNew)
    return Result;
  std::error_code Missing;
  const auto [From, To] = checkoutOf(Of, Recorded->Path);
  auto Source = SourceFile::read(
      fs::canonical(To + Recorded->Path.substr(From.size()), Missing));
  if (!Source)
    return Result = {nullptr, Obstacle::NoSource};
  if (Recorded->IsNewer)
    return Result = {nullptr, Obstacle::SourceIsNewer};
  Source->IsOpenAcc = std::ranges::any_of(Of.Units, &CompileUnit::isOpenAcc);
  const std::uint64_t Checksum = Source->checksum();
  if (Recorded->Checksum != fmt::format("{:016x}", Checksum))
    return Result = {nullptr, Obstacle::SourceHasChanged};
  auto File = std::make_shared<OutlinedFile>(
      OutlinedFile{std::move(*Source), Checksum});
  const Obstacle Why = addOutline(Of, *Recorded, *File);
  return Result = {Why == Obstacle::None ? File : nullptr, Why};
}

} // namespace ompxray
