#include "fixes/Spot.h"

#include "OutlineFormat.h"
#include "fixes/Tokens.h"
#include "support/LoadedObjects.h"

#include <set>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

struct KnownSources {
  std::set<std::string> Binaries;
  std::multimap<std::string, FileOutline> Outlines;
  /// Null for one that cannot be read.
  std::map<std::string, std::shared_ptr<const OutlinedFile>> Files;
};

void loadOutlines(Symbols &Program, const std::string &Binary, Address Code) {
  if (lockTheOnly<KnownSources>()->Binaries.contains(Binary))
    return;
  auto Outlines = readOutlines(Program.sectionNamed(OutlineSection, Code));
  const auto Known = lockTheOnly<KnownSources>();
  if (Known->Binaries.insert(Binary).second)
    for (FileOutline &Outline : Outlines)
      Known->Outlines.emplace(std::string(Outline.Path), std::move(Outline));
}

std::shared_ptr<const OutlinedFile> openSource(const fs::path &Path,
                                               const std::string &Binary) {
  const auto Known = lockTheOnly<KnownSources>();
  const auto [Entry, IsNew] = Known->Files.try_emplace(Path);
  auto Source = IsNew ? SourceFile::read(Path) : std::nullopt;
  if (!Source)
    return Entry->second;
  OutlinedFile File{std::move(*Source)};
  const auto [Begin, End] = Known->Outlines.equal_range(Path);
  std::set<std::size_t> Seen;
  for (auto Unit = Begin; Unit != End; ++Unit) {
    File.IsNewer |= Unit->second.Checksum != File.Source.Checksum;
    for (const FunctionOutline &Function : Unit->second.Functions)
      if (Seen.insert(Function.Body.Begin).second)
        File.Functions.push_back(Function);
  }
  if (std::error_code Gone; Begin == End)
    File.IsNewer =
        last_write_time(Path, Gone) > fs::last_write_time(Binary, Gone);
  if (File.IsNewer)
    File.Functions.clear();
  else if (File.Source.IsFortran)
    File.Functions = outlineFortran(File.Source);
  return Entry->second = std::make_shared<OutlinedFile>(std::move(File));
}

/// The smallest of All whose span has At.
template <class Part>
const Part *innermost(const std::vector<Part> &All, Span Part::*Where,
                      std::size_t At) {
  const Part *Best = nullptr;
  for (const Part &Next : All)
    if ((Next.*Where).contains(At) &&
        (!Best || (Next.*Where).size() < (Best->*Where).size()))
      Best = &Next;
  return Best;
}

} // namespace

const FunctionOutline::Run *Spot::run() const {
  return Function ? innermost(Function->Runs, &FunctionOutline::Run::Where, At)
                  : nullptr;
}

const FunctionOutline::Region *Spot::region() const {
  if (Function)
    for (const FunctionOutline::Region &Next : Function->Regions)
      if (source().lineAt(Next.Where.Begin) == line())
        return &Next;
  return nullptr;
}

const FunctionOutline::ArrayUse *Spot::arrayUse(std::string_view Path) const {
  if (const auto *Kernel = region())
    for (const FunctionOutline::ArrayUse &Use : Kernel->Arrays)
      if (Use.Name == normalized(Path))
        return &Use;
  return nullptr;
}

std::vector<std::pair<Spot, Directive>> Spot::directives() const {
  std::vector<std::pair<Spot, Directive>> Found;
  if (Function)
    for (const FunctionOutline::Region &Next : Function->Regions)
      if (auto Read =
              readDirective(source(), source().lineAt(Next.Where.Begin)))
        Found.emplace_back(at(Read->Where.Begin), std::move(*Read));
  return Found;
}

std::vector<std::pair<Spot, const FunctionOutline::Call *>>
Spot::calls() const {
  std::vector<std::pair<Spot, const FunctionOutline::Call *>> Found;
  for (const FunctionOutline &Caller : File->Functions)
    for (const FunctionOutline::Call &Call : Caller.Calls)
      if (Function && Call.Callee == Function->Name &&
          Call.Arguments.size() == Function->ParameterCount)
        Found.emplace_back(in(Caller, Call.At), &Call);
  return Found;
}

std::optional<Spot> spotOf(Symbols &Program, const Place &Where, Address Code) {
  const auto Segment = findLoadedSegment(Code);
  std::error_code Missing;
  const fs::path Path = canonical(fs::path(Where.Folder) / Where.File, Missing);
  if (!Segment || !Where.Line || Where.File.empty() || Missing)
    return std::nullopt;
  loadOutlines(Program, Segment->Path, Code);
  auto File = openSource(Path, Segment->Path);
  if (!File)
    return std::nullopt;
  const Span Line = File->Source.line(Where.Line);
  const std::size_t At = std::min(
      Line.End,
      Line.Begin + (Where.Column && !File->Source.IsFortran
                        ? Where.Column - 1
                        : File->Source.indentationOf(Where.Line).size()));
  const FunctionOutline *Function =
      innermost(File->Functions, &FunctionOutline::Body, At);
  return Spot{std::move(File), Function, At, Where.File};
}

} // namespace ompxray
