#include "offline/port/WholeProgram.h"

#include "offline/merge/Patch.h"
#include "offline/outline/FortranProgram.h"
#include "offline/outline/OpenAccDirective.h"
#include "source/Suffixes.h"

#include <fmt/format.h>

namespace ompxray::port {

WholeProgram::WholeProgram(ClangTools Tools,
                           const std::set<CompileUnit> &Compiled)
    : IsOpenAcc(std::ranges::any_of(Compiled, &CompileUnit::isOpenAcc)) {
  namespace fs = std::filesystem;
  Tools.WantsTerms = true;
  std::deque<SourceFile> Sources;
  std::vector<const SourceFile *> Fortran;
  std::set<fs::path> Seen;
  for (const CompileUnit &Unit : Compiled) {
    std::error_code Missing;
    const fs::path Path =
        fs::canonical(fs::path(Unit.Folder) / Unit.File, Missing);
    if (Missing || kindOfFile(Path.string()) == FileKind::FixedFormFortran)
      continue;
    if (isFortranFile(Path.string())) {
      if (auto Source = Seen.insert(Path).second ? SourceFile::read(Path)
                                                 : std::nullopt) {
        Source->IsOpenAcc = IsOpenAcc;
        Fortran.push_back(&Sources.emplace_back(std::move(*Source)));
      }
      continue;
    }
    auto Parsed = outlineWithClang(Tools, Unit, {});
    if (!Parsed)
      throw std::runtime_error("no clang is here to parse C and C++");
    if (!Parsed->Error.empty())
      throw std::runtime_error(fmt::format(
          "{} cannot be parsed: {}", withinWorkingFolder(Path), Parsed->Error));
    if (Unit.isOpenAcc())
      translateOpenAcc(*Parsed);
    open(Path);
    add(std::move(*Parsed), Unit);
  }
  for (const SourceFile *Source : Fortran)
    open(Source->Path);
  // flang does not record its command.
  for (UnitOutline &Parsed : outlineFortranProgram(Fortran))
    add(std::move(Parsed), {.Producer = " -fopenmp"});
}

void WholeProgram::add(UnitOutline Parsed, const CompileUnit &Compiled) {
  const UnitOutline &Unit = Outlines.emplace_back(std::move(Parsed));
  Units.push_back(&Unit);
  bool Heeds = Compiled.isOpenAcc() ||
               Compiled.Producer.find(" -fopenmp") != std::string::npos ||
               Compiled.Producer.find(" -fiopenmp") != std::string::npos;
  for (const FunctionOutline &Function : Unit.Functions) {
    open(Function.Path);
    Heeds |= Function.Body.any(std::mem_fn(&Statement::isTarget));
  }
  if (Heeds)
    Heeding.insert(&Unit);
}

void WholeProgram::open(const std::string &Path) {
  static const auto NoUnit = std::make_shared<OutlinedUnit>(UnitOutline());
  auto Source =
      Opened.insert(Path).second ? SourceFile::read(Path) : std::nullopt;
  if (!Source)
    return;
  Source->IsOpenAcc = IsOpenAcc;
  const std::uint64_t Checksum = Source->checksum();
  if (std::vector<Edit> Probe{{Path, {1, 1}, {1, 1}, "", Checksum}};
      Patch().admit(Probe).empty())
    Files[Path] = std::make_shared<OutlinedFile>(
        OutlinedFile{std::move(*Source), Checksum, NoUnit});
}

std::shared_ptr<const OutlinedFile>
WholeProgram::fileOf(const FunctionOutline &In) const {
  const auto Found = Files.find(In.Path);
  return Found == Files.end() ? nullptr : Found->second;
}

} // namespace ompxray::port
