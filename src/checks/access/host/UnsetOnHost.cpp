#include "checks/access/host/UnsetOnHost.h"

#include "checks/access/device/CpuBackend.h"
#include "model/HostHeap.h"
#include "model/HostTraps.h"

#include <bit>

namespace ompxray::access {

constinit std::atomic<bool> ompxray_unset_active = false;

namespace {

constexpr Address MarkedPageSize = 4096;

bool mayHaveMarks(AddressRange Range) {
  return mayHaveUnset() && traps::firstReadTrapIn(Range) != 0;
}

/// The origin in a token of the host:
///
///    55       32 31                                 0
///   |   load    | the low half of the address it read |
class UnsetMarks {
public:
  /// One directive's copies of one mapping's unset bytes.
  struct Arrival {
    HostRead Read;
    AddressRange Host;
    /// All of an array is unset, so it is more than padding.
    bool IsWhole = false;
    /// Once reported, the arrival's bytes count as set, until it brings new
    /// ones.
    bool IsReported = false;

    bool isComputed() const { return Read.Origin && Read.Origin->isComputed(); }
  };
  /// The first read of such bytes, which a token stems from.
  struct Load {
    Arrival *Of;
    Address Code, HighHalf;
    std::uint64_t Size;

    auto operator<=>(const Load &) const = default;
  };
  /// The bytes of a page that have one arrival and load.
  struct Marks {
    Arrival *Of;
    /// 0 where the bytes lie as they arrived.
    std::uint64_t Origin;
    std::array<ByteMask, MarkedPageSize / LineSize> Lines{};

    ByteMask &in(Address Line) {
      return Lines[Line % MarkedPageSize / LineSize];
    }
  };

  Arrival &arrive(const Arrival &New) {
    const HostRead &Read = New.Read;
    const UnsetOrigin *From = Read.Origin.get();
    return Arrivals[{Read.Cause, Read.Mapping.CreatedAt, Read.Mapping.Host,
                     From ? hashOf(From->Source.CreatedAt, From->Source.Name,
                                   From->Variable)
                          : 0}] = New;
  }
  auto &arrivals() { return Arrivals; }

  /// 0 if there are more loads than a token can number.
  std::uint64_t originOf(const Marks &Found, AddressRange Bytes, Address Code) {
    if (Found.Origin || Loads.size() >> 24 != 0)
      return Found.Origin;
    const Load New{Found.Of, Code, Bytes.Begin >> 32 << 32, Bytes.Size};
    const auto [Entry, IsNew] = Numbers.try_emplace(New, Loads.size());
    if (IsNew)
      Loads.push_back(New);
    return Entry->second << 32 | (Bytes.Begin & 0xffffffff);
  }
  const Load &loadIn(std::uint64_t Token) const {
    return Loads.at(layout::originIn(Token) >> 32);
  }

  void mark(Address Line, ByteMask Bytes, Arrival *Of, std::uint64_t Origin) {
    if (!Of || !Bytes)
      return;
    HasUnsetMarks = true;
    Marks *Own = nullptr;
    // A large arrival comes in the order of its lines.
    const Address Begin = Line - Line % MarkedPageSize;
    if (LastMarked == Pages.end() || LastMarked->first != Begin)
      LastMarked = Pages.try_emplace(Begin).first;
    auto &Page = LastMarked->second;
    for (Marks &Each : Page) {
      Each.in(Line) &= ~Bytes;
      if (Each.Of == Of && Each.Origin >> 32 == Origin >> 32)
        Own = &Each;
    }
    Own = Own ? Own : &Page.emplace_back(Marks{Of, Origin});
    Own->in(Line) |= Bytes;
    traps::trapReads(Line, Bytes, pointerTo<const std::byte>(Line));
  }

  /// Calls Visit(Marks &, Address Line, ByteMask) for the marked bytes in
  /// Range, until it returns true.
  bool anyMarks(AddressRange Range, auto Visit) {
    for (auto Next =
             Pages.lower_bound(Range.Begin - Range.Begin % MarkedPageSize);
         Next != Pages.end() && Next->first < Range.end(); ++Next)
      if (anyLine(Range.intersection({Next->first, MarkedPageSize}),
                  [&](Address Line, ByteMask Bytes) {
                    return std::ranges::any_of(Next->second, [&](Marks &Each) {
                      return (Bytes & Each.in(Line)) &&
                             Visit(Each, Line, Bytes & Each.in(Line));
                    });
                  }))
        return true;
    return false;
  }

  /// As anyMarks(), for the bytes that are still unset. Range must be readable.
  bool anyUnset(AddressRange Range, auto Visit) {
    return anyMarks(Range, [&](Marks &Each, Address Line, ByteMask Bytes) {
      Bytes &= traps::readTrapsOf(Line);
      if (Bytes && Each.Of->IsReported)
        traps::untrapReads(Line, Bytes);
      return Bytes && !Each.Of->IsReported && traps::isUnchanged(Line) &&
             Visit(Each, Line, Bytes);
    });
  }

  void dropEmptyPages(AddressRange Range) {
    LastMarked = Pages.end();
    for (auto Next =
             Pages.lower_bound(Range.Begin - Range.Begin % MarkedPageSize);
         Next != Pages.end() && Next->first < Range.end();) {
      std::erase_if(Next->second, [](const Marks &Each) {
        return Each.Lines == decltype(Each.Lines){};
      });
      Next = Next->second.empty() ? Pages.erase(Next) : std::next(Next);
    }
  }

private:
  std::map<std::tuple<const Site *, const Site *, Address, std::size_t>,
           Arrival>
      Arrivals;
  /// The first is none.
  std::vector<Load> Loads{{}};
  std::map<Load, std::uint64_t> Numbers;
  std::map<Address, std::vector<Marks>> Pages;
  decltype(Pages)::iterator LastMarked = Pages.end();
};

using Marks = UnsetMarks::Marks;

/// Unset bytes must not outlive their memory. A function tells of its own end.
void watchEndOf(Address Inside) {
  ompxray_unset_active = true;
  TheHostHeap.watchObjectAround(Inside);
}

/// 64 bytes from an offset on, of which Bytes are unset.
struct UnsetPiece {
  std::uint64_t Offset;
  ByteMask Bytes;
  UnsetMarks::Arrival *Of;
  std::uint64_t Origin;
};
using UnsetPieces = std::vector<UnsetPiece>;

UnsetPieces unsetPiecesIn(AddressRange From, Address Code) {
  UnsetPieces Pieces;
  if (!mayHaveMarks(From))
    return Pieces;
  const auto All = lockTheOnly<UnsetMarks>();
  All->anyUnset(From, [&](const Marks &Each, Address Line, ByteMask Bytes) {
    const unsigned First = std::countr_zero(Bytes);
    const AddressRange Run{
        Line + First, std::min<std::uint64_t>(std::countr_one(Bytes >> First),
                                              layout::BytesInToken)};
    if (const std::uint64_t Origin = All->originOf(Each, Run, Code))
      Pieces.push_back({Line - From.Begin, Bytes, Each.Of, Origin});
    return false;
  });
  return Pieces;
}

void placeUnset(Address Into, const UnsetPieces &Pieces) {
  if (Pieces.empty())
    return;
  watchEndOf(Into);
  const auto All = lockTheOnly<UnsetMarks>();
  for (const auto &[Offset, Bytes, Of, Origin] : Pieces) {
    LineMasks Parts;
    addBytes(Parts, Into + Offset, Bytes);
    for (const auto &[Line, Part] : Parts)
      All->mark(Line, Part, Of, Origin);
  }
}

/// Choose(const Marks &, Address Line) returns the bytes that are set again.
void unmark(AddressRange Range, auto Choose) {
  if (!mayHaveUnset())
    return;
  const auto All = lockTheOnly<UnsetMarks>();
  All->anyMarks(Range, [&Choose](Marks &Each, Address Line, ByteMask Bytes) {
    Bytes &= Choose(Each, Line);
    Each.in(Line) &= ~Bytes;
    traps::dropChangedReads(Line, Bytes);
    return false;
  });
  All->dropEmptyPages(Range);
}

void reportUnset(CheckContext &Ctx, std::uint64_t Token, Severity Level,
                 UninitializedHostRead Facts) {
  AddressRange Arrived;
  {
    const auto All = lockTheOnly<UnsetMarks>();
    const UnsetMarks::Load &First = All->loadIn(Token);
    if (!First.Of || First.Of->IsReported)
      return;
    static_cast<HostRead &>(Facts) = First.Of->Read;
    Facts.Bytes = {First.HighHalf | (Token & 0xffffffff), First.Size};
    Facts.Code = First.Code;
    Arrived = First.Of->Host;
  }
  // Bytes beside those that the program has excused can still be wrong.
  if (const auto Meant =
          Ctx.Ignored.around(Facts.Bytes.Begin, FindingKind::UninitializedRead))
    forgetUnset(Arrived.intersection(*Meant));
  else
    lockTheOnly<UnsetMarks>()->loadIn(Token).Of->IsReported = true;
  Ctx.report({FindingKind::UninitializedRead, Level, std::move(Facts)});
}

} // namespace

void addBytes(LineMasks &Into, Address Begin, ByteMask Bytes) {
  const unsigned Skew = Begin % LineSize;
  for (const auto &[Line, Part] :
       {std::pair(lineOf(Begin), Bytes << Skew),
        std::pair(lineOf(Begin) + LineSize,
                  Skew ? Bytes >> (LineSize - Skew) : 0)}) {
    auto Same = Into.rbegin();
    while (Same != Into.rend() && Same->first > Line)
      ++Same;
    if (Same != Into.rend() && Same->first == Line)
      Same->second |= Part;
    else if (Part)
      Into.emplace(Same.base(), Line, Part);
  }
}

void noteUnsetArrival(const HostRead &Arrival, const LineMasks &Bytes) {
  if (Bytes.empty())
    return;
  const Address Begin = Bytes.front().first +
                        std::countr_zero(Bytes.front().second),
                End = Bytes.back().first + std::bit_width(Bytes.back().second);
  if (!TheHostHeap.watchObjectAround(Begin))
    ompxray_unset_active = true;
  const auto All = lockTheOnly<UnsetMarks>();
  std::uint64_t Count = 0;
  for (const auto &[Line, Part] : Bytes)
    Count += std::popcount(Part);
  UnsetMarks::Arrival &Of = All->arrive(
      {Arrival,
       {Begin, End - Begin},
       Count == Arrival.Mapping.Size && Count > layout::BytesInToken});
  for (const auto &[Line, Part] : Bytes)
    All->mark(Line, Part, &Of, 0);
}

void noteUnsetStore(Address At, std::uint64_t Token) {
  watchEndOf(At);
  LineMasks Bytes;
  addBytes(Bytes, At, layout::bytesIn(Token));
  const auto All = lockTheOnly<UnsetMarks>();
  if (UnsetMarks::Arrival *Of = All->loadIn(Token).Of; Of && !Of->IsReported)
    for (const auto &[Line, Part] : Bytes)
      All->mark(Line, Part, Of, layout::originIn(Token));
}

void noteUnsetCopy(Address Into, AddressRange From, Address Code) {
  placeUnset(Into, unsetPiecesIn(From, Code));
}

void keepUnsetForMove(AddressRange From, Address Code) {
  ThreadLocal<UnsetPieces>::get() = unsetPiecesIn(From, Code);
}

void finishUnsetMove(Address Into) {
  if (const UnsetPieces Moved =
          std::exchange(ThreadLocal<UnsetPieces>::get(), {});
      Into)
    placeUnset(Into, Moved);
}

void forgetUnset(AddressRange Range) {
  unmark(Range, [](const Marks &, Address) { return ~ByteMask{0}; });
}

void forgetUnsetResults(Address Begin) {
  if (!mayHaveMarks({Begin, 1}))
    return;
  const auto Object = TheHostHeap.containing(Begin);
  unmark({Begin, Object ? Object->Range.end() - Begin : MarkedPageSize},
         [](const Marks &Each, Address) {
           return Each.Origin || Each.Of->isComputed() ? ~ByteMask{0} : 0;
         });
}

void forgetOverwrittenUnset(AddressRange Range) {
  unmark(Range,
         [](const Marks &, Address Line) { return ~traps::readTrapsOf(Line); });
}

ByteMask unsetIn(Address Line) {
  ByteMask Unset = 0;
  if (mayHaveUnset())
    lockTheOnly<UnsetMarks>()->anyUnset(
        {Line, LineSize}, [&Unset](const Marks &, Address, ByteMask Bytes) {
          Unset |= Bytes;
          return false;
        });
  return Unset;
}

bool hasUnset(AddressRange Range) {
  return lockTheOnly<UnsetMarks>()->anyUnset(
      Range, [](const Marks &, Address, ByteMask) { return true; });
}

std::uint64_t tokenOfLoad(AddressRange Bytes, Address Code) {
  if (!mayHaveMarks(Bytes))
    return 0;
  const auto All = lockTheOnly<UnsetMarks>();
  std::uint64_t Origin = 0;
  std::uint32_t Unset = 0;
  for (Address Begin = Bytes.Begin; Begin < Bytes.end() && !Unset;
       Begin += layout::BytesInToken) {
    const AddressRange Piece =
        Bytes.intersection({Begin, layout::BytesInToken});
    All->anyUnset(Piece, [&](const Marks &Each, Address Line, ByteMask Part) {
      Unset |= Line < Begin ? Part >> (Begin - Line) : Part << (Line - Begin);
      Origin = All->originOf(Each, Piece, Code);
      return false;
    });
  }
  return Origin ? layout::unsetToken(Unset, Origin) : 0;
}

UnsetUpload unsetToUpload(AddressRange Host, Address Destination) {
  static CpuBackend &HostMemory = *new CpuBackend;
  UnsetUpload Found{.Source = &HostMemory,
                    .Distance = Host.Begin - Destination};
  if (!mayHaveMarks(Host))
    return Found;
  lockTheOnly<UnsetMarks>()->anyUnset(
      Host, [&](const Marks &Each, Address Line, ByteMask Bytes) {
        addBytes(Found.Bytes, Line - Found.Distance, Bytes);
        if (const HostRead &Read = Each.Of->Read; !Found.Origin)
          Found.Origin = Read.Origin ? Read.Origin
                                     : std::make_shared<UnsetOrigin>(
                                           UnsetOrigin{.Source = Read.Mapping,
                                                       .By = Read.Cause,
                                                       .State = Read.State});
        return false;
      });
  return Found;
}

void reportUnsetUse(CheckContext &Ctx, std::uint64_t Token, Address Code) {
  reportUnset(Ctx, Token, Severity::Error, {{}, Code});
}

void reportUnsetHandedOver(CheckContext &Ctx, std::uint64_t Token,
                           Address Code) {
  reportUnset(Ctx, Token, Severity::Warning, {{}, Code, true});
}

// What is only handed on may be padding. Nothing computes with padding unless
// it also computes with the data beside it.
void checkUnsetHandedOver(CheckContext &Ctx, AddressRange Bytes,
                          std::uint64_t ElementSize, HandOver How,
                          Address Code) {
  const bool Uses = How == HandOver::ComputedWith;
  if (!mayHaveMarks(Bytes))
    return;
  Address First = 0;
  std::uint64_t Count = 0;
  lockTheOnly<UnsetMarks>()->anyUnset(
      Bytes, [&](const Marks &Each, Address Line, ByteMask Part) {
        if (Uses || Each.Of->isComputed()) {
          First = First ? First : Line + std::countr_zero(Part);
          Count += std::popcount(Part);
        }
        return false;
      });
  if (!First)
    return;
  const AddressRange Element = Bytes.intersection(
      {First - (First - Bytes.Begin) % ElementSize, ElementSize});
  const bool IsCertain =
      Uses || (Count == Bytes.Size && Count > layout::BytesInToken);
  if (How == HandOver::Rearranged && !IsCertain)
    return Ctx.noteSkippedCheck({SkipReason::UnsetRearranged});
  if (const std::uint64_t Token = tokenOfLoad(Element, Code))
    reportUnset(Ctx, Token, IsCertain ? Severity::Error : Severity::Warning,
                {{}, Code, !Uses});
}

void checkUnsetLent(CheckContext &Ctx, Address Begin, Address Code) {
  const bool IsWhole = lockTheOnly<UnsetMarks>()->anyUnset(
      {Begin, 1},
      [](const Marks &Each, Address, ByteMask) { return Each.Of->IsWhole; });
  if (IsWhole)
    checkUnsetHandedOver(Ctx, {Begin, 1}, 1, HandOver::Sent, Code);
}

void reportUnusedResults(CheckContext &Ctx) {
  std::vector<UninitializedHostRead> Unused;
  if (mayHaveUnset())
    for (const auto All = lockTheOnly<UnsetMarks>();
         const auto &[Key, Each] : All->arrivals())
      if (Each.isComputed() && !Each.IsReported)
        Unused.emplace_back(UninitializedHostRead{Each.Read}).Bytes = {
            Each.Host.Begin, 1};
  for (const UninitializedHostRead &Facts : Unused)
    Ctx.reportLate({FindingKind::UninitializedRead, Severity::Note, Facts});
}

} // namespace ompxray::access
