#include "offline/merge/Patch.h"

#include "offline/fixes/Columns.h"
#include "source/Suffixes.h"
#include "support/Text.h"

#include <fmt/ranges.h>
#include <unistd.h>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

/// The file under the working folder, with links resolved; empty if there is
/// none. A report may come from another checkout.
std::string ownFileFor(const Edit &Change) {
  for (const fs::path &Given :
       {fs::path(Change.Folder) / Change.File, fs::path(Change.File)}) {
    std::error_code Missing;
    std::string Path = canonical(Given, Missing);
    if (!Missing && withinWorkingFolder(Path) != Path)
      return Path;
  }
  return {};
}

/// Gives Change its canonical file, and reads that. Returns why it cannot be
/// applied, or "".
std::string admitOne(Edit &Change, Patch &Into) {
  const std::string Name = excerpt(Change.File), Path = ownFileFor(Change);
  if (Path.empty())
    return Name + " is no file under the working folder";
  if (kindOfFile(Path) == FileKind::NoSource)
    return Name + " is no C, C++ or Fortran source";
  if (auto Source =
          Into.Files.contains(Path) ? std::nullopt : SourceFile::read(Path))
    Into.Files.emplace(Path, PatchedFile{std::move(*Source)});
  if (!Into.Files.contains(Path))
    return fmt::format("{} cannot be read, or has over {} MiB", Name,
                       SourceFile::MaxSize >> 20);
  const SourceFile &Old = Into.Files.at(Path).Old;
  if (Old.checksum() != Change.Checksum)
    return Name + " has changed since the run";
  if (access(Path.c_str(), W_OK) != 0)
    return Name + " is read-only";
  if (access(fs::path(Path).parent_path().c_str(), W_OK) != 0)
    return "the folder of " + Name + " is read-only";
  const auto IsControl = [](unsigned char Byte) {
    return std::iscntrl(Byte) && !std::isspace(Byte);
  };
  if (!Old.offsetOf(Change.Begin) || !Old.offsetOf(Change.End) ||
      Change.End < Change.Begin || std::ranges::any_of(Change.Text, IsControl))
    return "its edit is damaged";
  Change.File = Path;
  Change.Folder.clear();
  return {};
}

struct EditOfFinding {
  Edit Change;
  Patch::Verdict *Of;
};

void refuseConflicts(std::vector<Patch::Verdict> &Verdicts) {
  std::vector<EditOfFinding> All;
  for (Patch::Verdict &Next : Verdicts)
    if (Next.Refusal.empty())
      for (const Edit &Change : Next.Edits)
        All.push_back({Change, &Next});
  std::ranges::sort(All, {}, &EditOfFinding::Change);
  for (auto First = All.begin(); First != All.end(); ++First)
    for (auto Next = First + 1;
         Next != All.end() && Next->Change.File == First->Change.File &&
         Next->Change.Begin <= First->Change.End;
         ++Next)
      if (First->Of->Edits != Next->Of->Edits &&
          conflict(First->Change, First->Of->Found.Variable, Next->Change,
                   Next->Of->Found.Variable))
        First->Of->Refusal = Next->Of->Refusal =
            "its edit conflicts with another";
}

/// Each with its line end.
std::vector<std::string_view> linesOf(std::string_view Text) {
  std::vector<std::string_view> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.substr(0, std::min(Text.find('\n'), Text.size() - 1) + 1));
    Text.remove_prefix(Lines.back().size());
  }
  return Lines;
}

std::string marked(char Mark, std::span<const std::string_view> Lines) {
  std::string Text;
  for (const std::string_view Line : Lines)
    Text += fmt::format(
        "{}{}{}", Mark, Line,
        Line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  return Text;
}

using EditIterator = std::set<Edit>::const_iterator;

/// Part of the old text, with the edits that lie in it.
std::string applied(const SourceFile &Old, Span Part, EditIterator Next,
                    EditIterator End) {
  std::string Text;
  for (; Next != End; ++Next) {
    Text += Old.textOf({Part.Begin, *Old.offsetOf(Next->Begin)});
    Text += Next->Text;
    Part.Begin = *Old.offsetOf(Next->End);
  }
  return Text.append(Old.textOf(Part));
}

/// Old lines, from 0, and what replaces them.
struct LineChange {
  std::size_t First, Count;
  std::string Text;
};

std::vector<LineChange> lineChangesOf(const PatchedFile &File) {
  const SourceFile &Old = File.Old;
  std::vector<LineChange> Changes;
  for (auto Next = File.Edits.begin(); Next != File.Edits.end();) {
    const auto First = Next;
    unsigned Last = Next->End.Line;
    for (; Next != File.Edits.end() && Next->Begin.Line <= Last; ++Next)
      Last = std::max(Last, Next->End.Line);
    const Span Part{Old.line(First->Begin.Line).Begin,
                    Old.line(Last + 1).Begin};
    const std::string Text = applied(Old, Part, First, Next);
    auto Before = linesOf(Old.textOf(Part)), After = linesOf(Text);
    while (!Before.empty() && !After.empty() && Before.back() == After.back()) {
      Before.pop_back();
      After.pop_back();
    }
    Changes.push_back({First->Begin.Line - 1, Before.size(),
                       fmt::to_string(fmt::join(After, ""))});
  }
  return Changes;
}

} // namespace

std::string PatchedFile::newText() const {
  return applied(Old, {0, Old.Text.size()}, Edits.begin(), Edits.end());
}

std::string PatchedFile::diff() const {
  constexpr std::size_t Context = 3;
  const std::string Name = printable(withinWorkingFolder(Old.Path));
  // A tab ends a name that has blanks.
  std::string Text =
      fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", Name,
                  Name.find(' ') == std::string::npos ? "" : "\t");
  const auto OldLines = linesOf(Old.Text);
  const std::span Lines = OldLines;
  const std::vector<LineChange> Changes = lineChangesOf(*this);
  std::ptrdiff_t Shift = 0;
  for (auto Next = Changes.begin(); Next != Changes.end();) {
    const std::size_t Begin = Next->First - std::min(Next->First, Context);
    std::size_t Done = Begin;
    std::ptrdiff_t Growth = 0;
    std::string Hunk;
    for (; Next != Changes.end() && Next->First <= Done + 2 * Context; ++Next) {
      const auto New = linesOf(Next->Text);
      Hunk += marked(' ', Lines.subspan(Done, Next->First - Done)) +
              marked('-', Lines.subspan(Next->First, Next->Count)) +
              marked('+', New);
      Done = Next->First + Next->Count;
      Growth += std::ssize(New) - Next->Count;
    }
    const std::size_t End = std::min(Done + Context, Lines.size());
    Text += fmt::format("@@ -{},{} +{},{} @@\n{}{}", Begin + 1, End - Begin,
                        Begin + 1 + Shift, End - Begin + Growth, Hunk,
                        marked(' ', Lines.subspan(Done, End - Done)));
    Shift += Growth;
  }
  return Text;
}

void PatchedFile::wrapLines() {
  std::vector<Edit> All(Edits.begin(), Edits.end());
  keepWithinColumns(Old, All);
  Edits = {All.begin(), All.end()};
}

std::string Patch::admit(std::vector<Edit> &Edits) {
  for (Edit &Change : Edits)
    if (std::string Refusal = admitOne(Change, *this); !Refusal.empty())
      return Refusal;
  return {};
}

void Patch::add(std::span<const Edit> Edits) {
  for (const Edit &Change : Edits)
    Files.at(Change.File).Edits.insert(Change);
}

void Patch::refuseAll(const std::string &Reason) {
  for (Verdict &Next : Verdicts)
    if (Next.Refusal.empty())
      Next.Refusal = Reason;
  Files.clear();
}

namespace {

/// Makes the patch of those findings that are not refused. If a file cannot be
/// parsed then, it refuses all that edit it, and returns false.
bool assemble(Patch &Whole, ProgramSources &Sources) {
  for (auto &[Path, File] : Whole.Files)
    File.Edits.clear();
  for (const Patch::Verdict &Next : Whole.Verdicts)
    if (Next.Refusal.empty())
      Whole.add(Next.Edits);
  bool CanBeParsed = true;
  for (auto &[Path, File] : Whole.Files) {
    File.wrapLines();
    const std::string Error =
        File.Edits.empty()
            ? ""
            : Sources.errorAfterEdits(File.Old, {Path, File.newText()});
    CanBeParsed &= Error.empty();
    for (Patch::Verdict &Next : Whole.Verdicts)
      if (!Error.empty() && Next.Refusal.empty() &&
          std::ranges::count(Next.Edits, Path, &Edit::File))
        Next.Refusal = fmt::format("{} could not be parsed with its edits: {}",
                                   withinWorkingFolder(Path), Error);
  }
  return CanBeParsed;
}

} // namespace

Patch patchFor(std::span<const MergedFinding *const> Findings,
               ProgramSources &Sources) {
  Patch Result;
  Result.Verdicts.reserve(Findings.size());
  for (const MergedFinding *Merged : Findings) {
    const auto &[Edits, AreExact, ReviewReason] = Merged->Planned;
    Patch::Verdict &Verdict =
        Result.Verdicts.emplace_back(Merged->First, "", Edits);
    if (!Edits.empty() && AreExact)
      Verdict.Refusal = Result.admit(Verdict.Edits);
    else
      Verdict.Refusal = !ReviewReason.empty() ? ReviewReason
                        : Edits.empty()       ? NoEditIsKnown
                                              : "its edits need review";
  }
  refuseConflicts(Result.Verdicts);
  while (!assemble(Result, Sources)) {
  }
  std::erase_if(Result.Files,
                [](const auto &Entry) { return Entry.second.Edits.empty(); });
  return Result;
}

} // namespace ompxray
