#include "access/Carriers.h"

#include "symbols/SourceText.h"

namespace ompxray::access {
namespace {

bool hasIdentifier(std::string_view Line, std::string_view Name) {
  Line = Line.substr(0, Line.find("//"));
  for (std::size_t At = Line.find(Name); At != std::string_view::npos;
       At = Line.find(Name, At + 1))
    if (const std::size_t End = At + Name.size();
        (At == 0 || !isNameLetter(Line[At - 1])) &&
        (End == Line.size() || !isNameLetter(Line[End])))
      return true;
  return false;
}

} // namespace

Carriers::Carriers(CheckContext &Ctx, const Construct &C,
                   std::span<const LogRecord> Records)
    : Ctx(Ctx), L(C.L), BadPointers(C.Found.BadPointers) {
  for (const LogRecord &Logged : Records)
    if (const layout::Record &Entry = Logged.Entry;
        Entry.What == layout::Problem::Forbidden &&
        (Entry.Flags & layout::LoadsPointer))
      if (const BadPointer *Table = carrierOf(Entry.Base, placesOf(Entry)[0]))
        Tables.insert(Table);
}

/// An argument is named. For a member, a map item must show that, or the source
/// from the directive to the access.
bool Carriers::isNamedAt(const BadPointer &Pointer, const Place &Access) const {
  if (!Pointer.Inside || Pointer.Inside->Around.Named)
    return true;
  Place From = Ctx.Program.locate(*L.Where);
  // An access in a called function has only its own line.
  if (From.File != Access.File || From.Line > Access.Line)
    From = {Access.File, Access.Line, {}, From.Folder};
  return std::ranges::any_of(sourceLinesFrom(From, Access.Line - From.Line + 1),
                             [&](const std::string &Line) {
                               return hasIdentifier(Line, Pointer.Inside->Name);
                             });
}

const BadPointer *Carriers::carrierOf(Address Base, const Place &Access) const {
  constexpr Address Near = 1 << 16;
  std::vector<const BadPointer *> Candidates;
  for (const BadPointer &Pointer : BadPointers)
    if (const PointerFacts &Facts = Pointer.Facts;
        Pointer.Reason != Downgrade::WorksOnLlvm &&
        (Base == Facts.Value || Facts.Extent.contains(Base) ||
         (!Facts.Extent.Size && Base - Facts.Value < Near)))
      Candidates.push_back(&Pointer);
  if (Candidates.size() < 2)
    return Candidates.empty() ? nullptr : Candidates[0];
  using Rank = std::tuple<bool, Address, bool, const BadPointer *>;
  std::vector<Rank> Ranked;
  Ranked.reserve(Candidates.size());
  for (const BadPointer *Pointer : Candidates)
    Ranked.emplace_back(!isNamedAt(*Pointer, Access),
                        Base - Pointer->Facts.Value,
                        Pointer->Reason != Downgrade::None, Pointer);
  return std::get<const BadPointer *>(std::ranges::min(Ranked));
}

bool Carriers::isBystander(const BadPointer &Carrier,
                           const Place &Access) const {
  return !Tables.empty() && !Tables.contains(&Carrier) &&
         !isNamedAt(Carrier, Access);
}

} // namespace ompxray::access
