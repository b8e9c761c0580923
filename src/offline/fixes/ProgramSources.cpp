#include "offline/fixes/ProgramSources.h"

#include "offline/outline/FortranOutline.h"
#include "source/Suffixes.h"

#include <algorithm>
#include <fmt/format.h>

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
  if (kindOfFile(File.Path) == FileKind::Unit)
    All.push_back({fs::path(File.Path).parent_path(), File.Path});
  return All;
}

} // namespace

const std::optional<UnitOutline> &
ProgramSources::outlineOf(const CompileUnit &Unit,
                          const MovedFolder &Checkout) {
  const auto [Entry, IsNew] = Units.try_emplace({Unit, Checkout.From});
  if (IsNew)
    Entry->second = outlineWithClang(Tools, Unit, Checkout);
  if (IsNew && Entry->second && !Entry->second->Error.empty())
    Tell(fmt::format("cannot parse {}: {}", withinWorkingFolder(Unit.File),
                     Entry->second->Error));
  return Entry->second;
}

Obstacle ProgramSources::addOutline(const Remedy &Of,
                                    const remedy::Source &Recorded,
                                    OutlinedFile &Into) {
  if (kindOfFile(Recorded.Path) == FileKind::FixedFormFortran)
    return Obstacle::FixedForm;
  if (Into.Source.IsFortran) {
    Into.Functions = outlineFortran(Into.Source);
    return Obstacle::None;
  }
  Obstacle Why = Obstacle::None;
  for (const CompileUnit &Unit : unitsAround(Of, Recorded)) {
    const auto &Parsed = outlineOf(Unit, checkoutOf(Of, Recorded.Path));
    if (!Parsed)
      return Obstacle::NoClang;
    if (!Parsed->Error.empty())
      Why = Parsed->HasCommand ? Obstacle::CannotParse : Obstacle::NoCommand;
    for (const FileOutline &File : Parsed->Files)
      if (File.Path == Into.Source.Path) {
        Into.Functions = File.Functions;
        Into.Constants = {Parsed->Constants.begin(), Parsed->Constants.end()};
        Into.FlagsAreGuessed = !Parsed->HasCommand;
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
  const std::uint64_t Checksum = Source->checksum();
  if (Recorded->Checksum != fmt::format("{:016x}", Checksum))
    return Result = {nullptr, Obstacle::SourceHasChanged};
  auto File = std::make_shared<OutlinedFile>(
      OutlinedFile{std::move(*Source), Checksum});
  const Obstacle Why = addOutline(Of, *Recorded, *File);
  return Result = {Why == Obstacle::None ? File : nullptr, Why};
}

} // namespace ompxray
