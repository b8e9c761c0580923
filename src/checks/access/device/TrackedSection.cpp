#include "checks/access/device/TrackedSection.h"

#include "checks/access/Contents.h"
#include "model/HostTraps.h"
#include "model/SuspectLines.h"

#include <bit>
#include <cassert>
#include <cstring>
#include <utility>

namespace ompxray::access {
namespace {

using namespace layout;

/// Less is not worth a second transfer.
constexpr std::uint64_t SmallestSuspect = 1024;

ByteMask poisonIn(const std::byte *Line) {
  static constexpr auto Poison = [] {
    std::array<std::byte, LineSize> Bytes{};
    Bytes.fill(std::byte{PoisonByte});
    return Bytes;
  }();
  return ~differingBytes(Line, Poison.data());
}

/// Whether Bytes, a mask for the 64 bytes from Begin on, are all poison.
bool arePoison(Address Begin, ByteMask Bytes, Contents &Host) {
  const auto AreIn = [&Host](Address Line, ByteMask Part) {
    return !Part || (Host.at(Line) && !(Part & ~poisonIn(Host.at(Line))));
  };
  const unsigned Skew = Begin % LineSize;
  return AreIn(lineOf(Begin), Bytes << Skew) &&
         (!Skew || AreIn(lineOf(Begin) + LineSize, Bytes >> (LineSize - Skew)));
}

/// For whole lines that come after those of Into.
bool addIfAllPoison(LineMasks &Into, AddressRange Lines, Contents &Host) {
  const std::size_t Before = Into.size();
  if (Lines != linesOf(Lines))
    return false;
  const bool HasOthers = anyLine(Lines, [&](Address Line, ByteMask All) {
    Into.emplace_back(Line, All);
    return !Host.at(Line) || poisonIn(Host.at(Line)) != All;
  });
  if (HasOthers)
    Into.resize(Before);
  return !HasOthers;
}

/// How many of the first groups have one and the same state in all units.
std::size_t leadingUniformGroups(std::span<const std::uint32_t> Groups) {
  const std::uint32_t First = Groups.front();
  if (First != Clean && First != Uninitialized && First != Written)
    return 0;
  return std::ranges::find_if(
             Groups, [First](std::uint32_t Next) { return Next != First; }) -
         Groups.begin();
}

using RunState = std::optional<UnitState>;

/// The bytes in which a kernel has stored something, be it set or not.
ByteMask storedBy(const LineStates &States,
                  const StoredUnsetValues::Window &Bits, Address Line) {
  return States.in(Written) | (States.in(Uninitialized)&Bits.storedIn(Line));
}

} // namespace

TrackedSection::TrackedSection(const Allocation &Alloc, DeviceBackend &Backend,
                               SectionTable &Table, AddressRange Block,
                               std::uint64_t UseBytes, bool HasByteUnits,
                               std::uint32_t FirstSlot)
    : Alloc(Alloc), Memory(Backend), Table(Table), Block(Block),
      Shadow(Block.Begin
                 ? AddressRange{Block.Begin + UseBytes, Block.Size - UseBytes}
                 : Block),
      HasByteUnits(HasByteUnits), FirstSlot(FirstSlot), Chunks(range()),
      Stored(Memory, blankBits(), range(), Alloc.Target, HasByteUnits) {
  if (Shadow.Begin && UseBytes)
    Uses.emplace(Backend, AddressRange{Block.Begin, UseBytes},
                 Alloc.targetRange(), published().States);
  AwaitsPoison = Shadow.Begin && Alloc.From != Origin::DeclareTarget;
  if (AwaitsPoison)
    Chunks.set(range(), ChunkStates::Bad);
  PublishedStates = published().States;
  Table.set(published());
  if (Shadow.Begin && !AwaitsPoison)
    setAll(Clean);
}

void TrackedSection::publish() {
  if (const Section Now = published();
      std::exchange(PublishedStates, Now.States).Bits != Now.States.Bits)
    Table.set(Now);
}

void TrackedSection::noteEscape() {
  const bool WasExposed = isExposed();
  HasEscaped = true;
  if (!WasExposed)
    Table.set(published());
}

void TrackedSection::poison() {
  if (!AwaitsPoison)
    return;
  setAll(Uninitialized);
  Memory.fillBytes(Alloc.targetRange(), PoisonByte);
  Memory.finishWrites();
}

std::uint64_t TrackedSection::shadowSizeOf(const Allocation &Alloc,
                                           bool HasByteUnits) {
  const std::uint64_t Units =
      linesOf(rangeOf(Alloc)).Size / (HasByteUnits ? 1 : WordSize);
  return Units / GroupUnits * sizeof(UnitState);
}

AddressRange TrackedSection::blankBits() const {
  const std::uint64_t States = shadowSizeOf(Alloc, HasByteUnits);
  return Shadow.Begin
             ? AddressRange{Shadow.Begin + States,
                            blankBitsSizeOf(States / sizeof(UnitState))}
             : AddressRange{};
}

AddressRange TrackedSection::fromTarget(AddressRange Target) const {
  Target = Target.intersection(Alloc.targetRange());
  return {range().Begin + (Target.Begin - Alloc.Target), Target.Size};
}

Section TrackedSection::published() const {
  const Address End = Alloc.targetRange().end();
  layout::Shadow States =
      Shadow.Begin
          ? Shadow::of(Shadow.Begin, range().Begin % LineSize, HasByteUnits,
                       Chunks.anyIsBad(), Uses.has_value())
          : layout::Shadow{};
  // A change of the table costs more than kernels would save on a small one.
  constexpr std::uint64_t SmallestAllWritten = 1024;
  if (Chunks.allAreWritten() && !Uses && Alloc.Size >= SmallestAllWritten)
    States.Bits |= Shadow::AllWritten;
  return {Alloc.Target,
          End,
          States,
          Alloc.isBlock() ? Alloc.Target : Alloc.translate(Alloc.HostBase),
          FirstSlot,
          Policy::Allow,
          isExposed(),
          States.hasBadUnits() ? 0 : End};
}

/// Makes Memory keep the page around Part, unless kernels could change that
/// without telling: they do not tell of a unit that is written already.
bool TrackedSection::mirror(AddressRange Part) {
  constexpr Address PageSize = 4096;
  const AddressRange Page =
      range().intersection({Part.Begin - Part.Begin % PageSize, PageSize});
  const AddressRange Data{targetOf(Page.Begin), Page.Size};
  if (Memory.has(Data) && Page.contains(Part))
    return true;
  poison();
  Memory.forget();
  if (!Page.contains(Part))
    return false;
  const auto States = Memory.keep(states().placeOf(Page));
  bool HasWritten = false;
  for (std::size_t At = 0; At < States.size(); At += sizeof(UnitState)) {
    std::uint32_t Group = 0;
    std::memcpy(&Group, &States[At], sizeof Group);
    HasWritten |= unitsIn(Group, Written) != 0;
  }
  if (!HasWritten)
    Memory.keep(Data);
  return true;
}

ByteMask TrackedSection::attachedIn(Address Line) const {
  ByteMask Bytes = 0;
  for (auto Slot = Attached.upper_bound(Line - sizeof(Address));
       Slot != Attached.end() && *Slot < Line + LineSize; ++Slot)
    Bytes |= bytesOf({*Slot, sizeof(Address)}, Line);
  return Bytes;
}

void TrackedSection::setAll(UnitState State) {
  Memory.fillWords(
      {Shadow.Begin, shadowSizeOf(Alloc, HasByteUnits) +
                         (State == Uninitialized ? blankBits().Size : 0)},
      State);
  Stored.clear();
  Chunks.set(range(),
             State == Uninitialized ? ChunkStates::Bad : ChunkStates::Good);
  HasStaleBytes = AwaitsPoison = false;
  publish();
}

template <class Editor, class RunEditor>
void TrackedSection::edit(AddressRange Part, Editor Change,
                          RunEditor ChangeRun) {
  if (!LacksHost)
    traps::confirm(Part);
  if (!Shadow.Begin || !Part.Size)
    return;
  assert(linesOf(range()).contains(Part));
  poison();
  const AddressRange Lines = linesOf(Part);
  const auto GroupsUpTo = [this](std::uint64_t Bytes) {
    return Bytes / LineSize * groupsPerLine();
  };
  std::vector<std::uint32_t> Groups = states().read(Part);
  if (Groups.empty())
    return;

  Chunks.reset(Part);
  bool Changed = false;
  // ChangeRun has declined the lines below this, so they go one by one.
  Address OfferedUpTo = 0;
  for (Address Line = Lines.Begin; Line < Lines.end();) {
    const auto Rest = std::span(Groups).subspan(GroupsUpTo(Line - Lines.Begin));
    const bool IsWhole = Part.contains({Line, LineSize});
    const std::uint64_t UniformBytes =
        IsWhole && Line >= OfferedUpTo
            ? leadingUniformGroups(Rest) / groupsPerLine() * LineSize
            : 0;
    if (UniformBytes) {
      const AddressRange Run{Line,
                             std::min(UniformBytes, lineOf(Part.end()) - Line)};
      const RunState New = ChangeRun(Run, static_cast<UnitState>(Rest.front()));
      OfferedUpTo = Run.end();
      if (!New)
        continue;
      if (New != Rest.front()) {
        std::ranges::fill(Rest.first(GroupsUpTo(Run.Size)), *New);
        Changed = true;
      }
      Chunks.add(Run, New == Uninitialized, New != Written);
      Line = Run.end();
      continue;
    }
    const auto Own = Rest.first(groupsPerLine());
    const ByteMask Bytes = IsWhole ? ~ByteMask{0} : bytesOf(Part, Line);
    const LineStates Before(Own);
    LineStates States = Before;
    Change(Line, Bytes, States);
    if (States != Before) {
      States.store(Own, bytesOf(range(), Line));
      Changed = true;
    }
    Chunks.add(Part.intersection({Line, LineSize}), States.bad() & Bytes,
               ~States.in(Written)&Bytes);
    Line += LineSize;
  }
  if (Changed)
    Memory.write(states().placeOf(Part).Begin,
                 std::as_bytes(std::span(Groups)));
  publish();
}

void TrackedSection::received(AddressRange Part, KeptTraps Kept) {
  Memory.forget();
  if (!Shadow.Begin)
    return;
  Stored.dropBytes(Part);
  if (!LacksHost && Kept == KeptTraps::None) {
    traps::agree(Part);
  } else if (!LacksHost) {
    traps::confirm(Part);
    traps::trapWrites(Part);
  }
  if (Part == range()) {
    setAll(Clean);
    HasOwnUnsetBytes = HostReplacedResults = false;
    BytesThatHostWrote = 0;
    LostEarlier.reset();
  } else {
    edit(
        Part,
        [](Address, ByteMask Bytes, LineStates &States) {
          States.set(Bytes, Clean);
        },
        [](AddressRange, UnitState) { return RunState(Clean); });
  }
  Attached.erase(Attached.lower_bound(Part.Begin),
                 Attached.lower_bound(Part.end()));
  LostWrite.reset();
}

bool TrackedSection::inheritStaleness(AddressRange Part) {
  bool Any = false;
  inPieces(Part, [&](AddressRange Piece) {
    if (traps::firstReadTrapIn(Piece))
      edit(Piece, [&](Address Line, ByteMask Bytes, LineStates &States) {
        Bytes &= traps::readTrapsOf(Line);
        States.set(Bytes, Stale);
        Any |= Bytes != 0;
      });
  });
  HasStaleBytes |= Any;
  return Any;
}

void TrackedSection::receivedUnset(const UnsetUpload &Unset) {
  const LineMasks &Lines = Unset.Bytes;
  if (Lines.empty() || !Shadow.Begin)
    return;
  Stored.add(Lines.front().first + std::countr_zero(Lines.front().second),
             Unset.Origin);
  auto Next = Lines.begin();
  const Address Begin = Next->first + std::countr_zero(Next->second),
                End = Lines.back().first + std::bit_width(Lines.back().second);
  inPieces(range().intersection({Begin, End - Begin}), [&](AddressRange Piece) {
    StoredUnsetValues::Window Bits = Stored.read(Piece);
    Contents Source(Piece, *Unset.Source, Piece.Begin + Unset.Distance);
    edit(Piece, [&](Address Line, ByteMask Bytes, LineStates &States) {
      if (Next == Lines.end() || Next->first != Line)
        return;
      Bytes &= Next++->second;
      States.set(Bytes, Uninitialized);
      Bits.set(Line, Bytes, true);
      if (isExposed())
        Stored.keepLine(Line, Source.at(Line), Bytes);
    });
    Stored.write(Bits);
  });
}

UnsetUpload TrackedSection::unsetToCopy(AddressRange Part,
                                        Address Destination) {
  UnsetUpload Found{.Source = &Memory,
                    .Distance = targetOf(Part.Begin) - Destination};
  inPieces(Chunks.anyIsBad() ? Part : AddressRange{}, [&](AddressRange Piece) {
    Contents Device(Piece, Memory, targetOf(Piece.Begin));
    const StoredUnsetValues::Window Bits = Stored.read(Piece);
    edit(Piece, [&](Address Line, ByteMask Bytes, LineStates &States) {
      const ByteMask Unset = States.in(Uninitialized)&Bytes,
                     Values = Unset & Bits.storedIn(Line);
      if (Values && !Found.Origin)
        Found.Origin = Stored.originOf(Line + std::countr_zero(Values));
      addBytes(Found.Bytes, Line + (Destination - Part.Begin),
               arePoison(Line, Unset & ~Values, Device) ? Unset : Values);
    });
  });
  return Found;
}

void TrackedSection::keepStoredUnset(AddressRange Part) {
  Stored.dropBytes(linesOf(Part));
  inPieces(range().intersection(linesOf(Part)), [this](AddressRange Piece) {
    const StoredUnsetValues::Window Bits = Stored.read(Piece);
    Contents Device(Piece, Memory, targetOf(Piece.Begin));
    edit(
        Piece,
        [&](Address Line, ByteMask Bytes, LineStates &States) {
          if (Bytes & States.in(Uninitialized)&Bits.storedIn(Line))
            Stored.keepLine(Line, Device.at(Line), ~ByteMask{0});
        },
        [](AddressRange, UnitState State) {
          return State == Uninitialized ? RunState() : State;
        });
  });
}

AddressRange TrackedSection::trapOverwritten(AddressRange Part) {
  AddressRange Hull;
  if (!HasStaleBytes || HostReplacedResults || LostEarlier || LacksHost)
    return Hull;
  inPieces(Part, [&](AddressRange Piece) {
    Contents Host(Piece);
    edit(Piece, [&](Address Line, ByteMask Bytes, LineStates &States) {
      Bytes &= States.in(Stale);
      if (!Bytes || !Host.at(Line))
        return;
      traps::trapReads(Line, Bytes, Host.at(Line));
      Hull = Hull.hull(Piece.intersection({Line, LineSize}));
    });
  });
  return Hull;
}

TrackedSection::BadArrivals TrackedSection::sent(AddressRange Part,
                                                 Address Destination,
                                                 bool KnowsBadUnits,
                                                 bool MayRestore) {
  const bool IsOwnHost = !LacksHost && Destination == Part.Begin;
  if (IsOwnHost && Shadow.Begin && OverwrittenAt) {
    // What was overwritten comes back as old as it is, and stays trapped.
    traps::trapWrites(Part);
    edit(Part, [](Address Line, ByteMask Bytes, LineStates &States) {
      traps::dropChangedReads(Line, Bytes & ~States.in(Clean));
    });
  } else if (IsOwnHost && Shadow.Begin)
    traps::agree(Part);
  else
    traps::untrapReads({Destination, Part.Size});
  BadArrivals Done{.Overwritten = IsOwnHost && !MayRestore
                                      ? trapOverwritten(Part)
                                      : AddressRange{}};

  if (IsOwnHost && Shadow.Begin && Part == range() && KnowsBadUnits &&
      !published().States.hasBadUnits()) {
    setAll(Clean);
    return Done;
  }

  inPieces(Part, [&](AddressRange Piece) {
    const Address Shift = Destination - Part.Begin;
    Contents Host({Piece.Begin + Shift, Piece.Size});
    const StoredUnsetValues::Window Bits = Stored.read(Piece);
    edit(
        Piece,
        [&](Address Line, ByteMask Bytes, LineStates &States) {
          if (Uses && (States.in(Clean)&Bytes))
            Uses->returned({targetOf(std::max(Line, Piece.Begin)), 1});
          const ByteMask Unset = States.in(Uninitialized)&Bytes,
                         Values = Unset & Bits.storedIn(Line);
          ByteMask Blank = Unset & ~Values;
          if (Blank && !arePoison(Line + Shift, Blank, Host))
            Blank = 0;
          addBytes(Done.Blank, Line + Shift, Blank);
          addBytes(Done.Stored, Line + Shift, Values);
          if (IsOwnHost)
            States.set(Bytes & ~(Blank | Values), Clean);
        },
        [&](AddressRange Run, UnitState State) {
          if (State == Uninitialized && !Stored.mayExist() &&
              addIfAllPoison(Done.Blank, {Run.Begin + Shift, Run.Size}, Host))
            return RunState(State);
          return State == Uninitialized || (Uses && State == Clean)
                     ? RunState()
                     : RunState(IsOwnHost ? Clean : State);
        });
  });
  return Done;
}

void TrackedSection::updateChunks(AddressRange Part) {
  constexpr std::uint64_t AtOnce = 8 * ChunkSize;
  for (Address Next = Part.Begin; Next < Part.end(); Next += AtOnce)
    if (const AddressRange Piece = Part.intersection({Next, AtOnce});
        Stored.mayExist() || Chunks.needLook(Piece))
      Chunks.update(Piece, states());
  publish();
}

void TrackedSection::trapWrittenBytes(AddressRange Part) {
  Contents Host(Part);
  const StoredUnsetValues::Window Bits = Stored.read(Part);
  edit(Part, [&](Address Line, ByteMask Bytes, LineStates &States) {
    // With no write trap, the host has written a byte since the kernel started.
    Bytes &= storedBy(States, Bits, Line) & traps::writeTrapsOf(Line) &
             ~traps::readTrapsOf(Line);
    if (Bytes && Host.at(Line))
      traps::trapReads(Line, Bytes, Host.at(Line));
  });
}

void TrackedSection::kernelWrote(AddressRange Part) {
  Memory.forget();
  EscapedFrom = NotEscaped;
  BytesThatHostWrote = 0;
  if (!LacksHost)
    forgetOverwrittenUnset(Part);
  if (!LacksHost && Part.Size < SmallestSuspect)
    return trapWrittenBytes(Part);

  updateChunks(Part);
  if (LacksHost)
    return;

  // A line that is shared with other data cannot be suspect.
  const Address Begin = lineOf(range().Begin + LineSize - 1);
  const AddressRange Lines =
      linesOf(Part).intersection({Begin, lineOf(range().end()) - Begin});
  Contents Host(Lines);
  std::vector<AddressRange> Others{
      Part.intersection({lineOf(range().Begin), Begin - lineOf(range().Begin)}),
      Part.intersection({lineOf(range().end()), LineSize})};
  inPieces(
      Lines,
      [&](AddressRange Piece) {
        if (traps::suspicionOn(Piece) == traps::Suspicion::All)
          return;
        AddressRange Hull;
        for (Address Line = Piece.Begin; Line < Piece.end();
             Line = Host.endOfPart())
          if (const std::byte *Old = Host.at(Line))
            Hull = Hull.hull(traps::suspect(
                Piece.intersection({Line, Host.endOfPart() - Line}), Old,
                !mayHaveUnset()));
        Others.push_back(Hull);
      },
      traps::ConfirmedAtOnce);
  for (const AddressRange Each : Others)
    if (anyLine(Each, [](Address Line, ByteMask Bytes) {
          return Bytes & ~traps::sureReadTrapsOf(Line);
        }))
      trapWrittenBytes(Each);
}

void TrackedSection::confirm(AddressRange Lines, std::span<ByteMask> Newer) {
  const AddressRange Part = range().intersection(Lines);
  const StoredUnsetValues::Window Bits = Stored.read(Part);
  states().forEachLine(
      Part, [&](Address Line, ByteMask Bytes, const LineStates &States) {
        Newer[(Line - Lines.Begin) / LineSize] |=
            Bytes & storedBy(States, Bits, Line);
      });
}

template <class ByteChoice>
bool TrackedSection::compareWithHost(AddressRange Part, ByteChoice Choose) {
  bool HasNewlyStale = false;
  Contents Host(Part), Device(Part, Memory, targetOf(Part.Begin));
  edit(Part, [&](Address Line, ByteMask Bytes, LineStates &States) {
    Bytes &= Choose(Line, States);
    const ByteMask Newer =
        Bytes ? Bytes & differingIn(Line, Host, Device) & ~attachedIn(Line) : 0;
    HasNewlyStale |= (Newer & ~States.in(Stale)) != 0;
    HostReplacedResults |= (Newer & States.in(Written)) != 0;
    States.set(Bytes, Clean);
    States.set(Newer, Stale);
  });
  HasStaleBytes |= HasNewlyStale;
  if (HasNewlyStale)
    LostEarlier.reset();
  return HasNewlyStale;
}

void TrackedSection::hostWrote(AddressRange Part, bool SeesKernels) {
  if (traps::trapsAllWrites(Part))
    return;
  AddressRange Hull;
  forEachLine(Part, [&](Address Line, ByteMask Bytes) {
    Bytes &= ~traps::writeTrapsOf(Line);
    BytesThatHostWrote += std::popcount(Bytes);
    if (Bytes)
      Hull = Hull.hull({Line, LineSize});
  });
  if (LacksHost || !Hull.Size)
    return;
  forgetLostResult();
  Part = Hull.intersection(Part);
  Memory.IsCurrent = SeesKernels && !HasEscaped && mirror(Part);
  inPieces(Part, [this](AddressRange Piece) {
    const StoredUnsetValues::Window Bits = Stored.read(Piece);
    compareWithHost(Piece, [&Bits](Address Line, const LineStates &States) {
      // A value that replaces an unset one is newer, like any other.
      const ByteMask Values = States.in(Uninitialized)&Bits.storedIn(Line),
                     Replaced = Values ? Values & ~unsetIn(Line) : 0;
      return ~traps::writeTrapsOf(Line) &
             (~States.in(Uninitialized) | Replaced);
    });
  });
  Memory.IsCurrent = false;
}

void TrackedSection::hostMayHaveWritten(AddressRange Part) {
  forgetLostResult();
  if (compareWithHost(Part, [](Address, const LineStates &States) {
        return States.in(Clean) | States.in(Stale);
      }))
    HostWriter = 0;
}

void TrackedSection::dismiss(AddressRange Part) {
  traps::untrapReads(Part);
  edit(
      Part,
      [](Address, ByteMask Bytes, LineStates &States) {
        States.set(States.in(Written)&Bytes, Clean);
      },
      [](AddressRange, UnitState State) {
        return RunState(State == Written ? Clean : State);
      });
}

void TrackedSection::dismissEqualUnits(AddressRange Part) {
  Contents Host(Part), Device(Part, Memory, targetOf(Part.Begin));
  edit(
      Part,
      [&](Address Line, ByteMask Bytes, LineStates &States) {
        Bytes &= States.in(Written);
        const ByteMask Differing =
            Bytes ? Bytes & differingIn(Line, Host, Device) : 0;
        Bytes &=
            ~(HasByteUnits ? Differing : bytesOfWords(wordsWith(Differing)));
        States.set(Bytes, Clean);
        traps::untrapReads(Line, Bytes);
      },
      [](AddressRange, UnitState State) {
        return State == Written ? RunState() : State;
      });
}

bool TrackedSection::keepTrapsOnLostBytes(AddressRange Part) {
  if (!traps::firstReadTrapIn(Part))
    return false;
  bool AnyIsLost = false;
  Contents Host(Part), Device(Part, Memory, targetOf(Part.Begin));
  const StoredUnsetValues::Window Bits = Stored.read(Part);
  edit(Part, [&](Address Line, ByteMask Bytes, LineStates &States) {
    Bytes &= storedBy(States, Bits, Line);
    Bytes &= Bytes ? ~unsetIn(Line) : 0;
    if (!Bytes || !Host.at(Line))
      return;
    // Without the device's bytes, nothing shows that they differ.
    const std::byte *Newer = Device.at(Line) ? Device.at(Line) : Host.at(Line);
    AnyIsLost |= traps::untrapEqualBytes(Line, Bytes, Host.at(Line), Newer);
  });
  return AnyIsLost;
}

void TrackedSection::forgetStaleness() {
  Stored.forget();
  if (std::exchange(HasStaleBytes, false))
    edit(range(), [](Address, ByteMask Bytes, LineStates &States) {
      States.set(States.in(Stale)&Bytes, Clean);
    });
}

bool TrackedSection::markLost(AddressRange Part, Results Written) {
  bool Any = false;
  inPieces(Part, [&](AddressRange Piece) {
    if (traps::firstReadTrapIn(Piece))
      edit(Piece, [&](Address Line, ByteMask Bytes, LineStates &States) {
        Bytes &= traps::readTrapsOf(Line) &
                 (Written == Results::Kept ? States.in(Clean) : ~States.bad());
        States.set(Bytes, Stale);
        Any |= Bytes != 0;
      });
  });
  HasStaleBytes |= Any;
  return Any;
}

void TrackedSection::forgetLostResult() {
  if (!LostEarlier || !(LostEarlier->OverwrittenAt || LostEarlier->Private))
    return;
  forgetStaleness();
  LostEarlier.reset();
}

std::vector<AddressRange> TrackedSection::staleRunsIn(AddressRange Part) {
  std::vector<AddressRange> Runs;
  if (HasStaleBytes)
    edit(Part, [&Runs](Address Line, ByteMask Bytes, LineStates &States) {
      for (Bytes &= States.in(Stale); Bytes;) {
        const int First = std::countr_zero(Bytes);
        const AddressRange Run{
            Line + First,
            static_cast<std::uint64_t>(std::countr_one(Bytes >> First))};
        if (!Runs.empty() && Runs.back().end() == Run.Begin)
          Runs.back().Size += Run.Size;
        else
          Runs.push_back(Run);
        Bytes &= ~bytesOf(Run, Line);
      }
    });
  return Runs;
}

void TrackedSection::forgetSkippedUpdates(AddressRange Part, bool ToDevice) {
  std::erase_if(Skipped, [=](const SkippedUpdate &Update) {
    return (Update.IsDropped || Update.ToDevice == ToDevice) &&
           Part.contains(Update.Host);
  });
}

CopyState TrackedSection::state() const {
  CopyState State{.HostWriter = HostWriter,
                  .HostIsNewer = HasStaleBytes,
                  .HostRewroteAll = BytesThatHostWrote >= Alloc.Size,
                  .HostHasEscaped = EscapedFrom != NotEscaped,
                  .KernelsWrite = KernelWriter != nullptr,
                  .HasUnsetBytes = HasOwnUnsetBytes && Chunks.anyIsBad(),
                  .Partial = Partial,
                  .Skipped = Skipped};
  if (KernelWriter && !LacksHost && !State.HostRewroteAll)
    for (Address Next = range().Begin;
         !State.DeviceIsNewer && Next < range().end() &&
         (Next = traps::firstReadTrapIn({Next, range().end() - Next}));
         Next = lineOf(Next) + LineSize)
      State.DeviceIsNewer = bytesOf(range(), lineOf(Next)) &
                            traps::readTrapsOf(lineOf(Next)) &
                            traps::writeTrapsOf(lineOf(Next));
  return State;
}

bool TrackedSection::hasUncomparedWrites() const {
  return !traps::trapsAllWrites(range());
}

bool TrackedSection::wasOverwritten(Address Line, ByteMask Bytes) {
  ByteMask Copied = 0;
  if (OverwrittenAt)
    edit(range().intersection({Line, LineSize}),
         [&Copied](Address, ByteMask, LineStates &States) {
           Copied = States.in(Clean);
         });
  return (Copied & Bytes) != 0;
}

bool TrackedSection::differs(Address Line, ByteMask Bytes) {
  const AddressRange Part = range().intersection({Line, LineSize});
  Contents Host(Part), Device(Part, Memory, targetOf(Part.Begin));
  return (differingIn(Line, Host, Device) & Bytes) != 0;
}

} // namespace ompxray::access
