#include "checks/access/Carriers.h"

#include "source/SourceFile.h"
#include "source/Tokens.h"

namespace ompxray::access {
namespace {

/// An argument is named. For a member, a map item must show that.
bool isNamedByKernel(const BadPointer &Pointer) {
  return !Pointer.Inside || Pointer.Inside->Around.Named;
}

} // namespace

Carriers::Carriers(CheckContext &Ctx, const Launch &L,
                   std::span<const BadPointer> BadPointers,
                   std::span<const LoggedAccess> Records)
    : Ctx(Ctx), L(L), BadPointers(BadPointers) {
  for (const LoggedAccess &Logged : Records)
    if (const layout::LogEntry &Entry = Logged.Entry;
        Entry.What == layout::Problem::Forbidden &&
        (Entry.Flags & layout::LoadsPointer))
      for (const BadPointer *Table : candidatesFor(Entry.Base))
        Tables.insert(Table);
}

std::vector<const BadPointer *> Carriers::candidatesFor(Address Base) const {
  // Guess: where the extent of its memory is unknown, a pointer accounts for
  // the 64 KiB after it. Otherwise a finding names the wrong pointer, or none.
  constexpr Address Near = 1 << 16;
  std::vector<const BadPointer *> Candidates;
  for (const BadPointer &Pointer : BadPointers)
    if (const PointerFacts &Facts = Pointer.Facts;
        Pointer.Reason != Downgrade::WorksOnLlvm &&
        (Base == Facts.Value || Facts.Extent.contains(Base) ||
         (!Facts.Extent.Size && Base - Facts.Value < Near)))
      Candidates.push_back(&Pointer);
  std::ranges::sort(Candidates, {}, [Base](const BadPointer *Pointer) {
    return std::tuple(!isNamedByKernel(*Pointer), Base - Pointer->Facts.Value,
                      Pointer->Reason != Downgrade::None, Pointer);
  });
  return Candidates;
}

const BadPointer &
Carriers::namedInSource(std::span<const BadPointer *const> Candidates,
                        const Place &Access) const {
  Place From = Ctx.Program.locate(*L.Where);
  // An access in a called function has only its own line.
  if (From.File != Access.File || From.Line > Access.Line)
    From = {Access.File, Access.Line, {}, From.Folder};
  const std::string Lines = sourceLinesFrom(From, Access.Line - From.Line + 1);
  const Tokens Words = tokensOf(Lines);
  for (const BadPointer *Pointer : Candidates)
    if (isNamedByKernel(*Pointer) ||
        std::ranges::count(Words, Pointer->Inside->Name))
      return *Pointer;
  return *Candidates[0];
}

bool Carriers::isBystander(const BadPointer &Carrier) const {
  return !Tables.empty() && !Tables.contains(&Carrier) &&
         !isNamedByKernel(Carrier);
}

} // namespace ompxray::access
