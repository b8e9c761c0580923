#include "access/TrackedSection.h"

#include "access/Contents.h"
#include "access/HostTraps.h"
#include "model/HostHeap.h"

#include <cstring>
#include <utility>

namespace ompxray::access {
namespace {

using namespace layout;

bool isPoison(const std::byte *Bytes, std::uint64_t Size) {
  return Bytes && std::all_of(Bytes, Bytes + Size, [](std::byte Next) {
           return Next == std::byte{PoisonByte};
         });
}

/// The copies of an attached pointer differ on purpose. A kernel that uses an
/// unattached one gets a finding of its own.
bool isPointerPair(const std::byte *Host, const std::byte *Device) {
  Address Left = 0, Right = 0;
  std::memcpy(&Left, Host, sizeof Left);
  std::memcpy(&Right, Device, sizeof Right);
  // Where Linux puts stacks, libraries, devices and most heaps. Two small
  // integers side by side look like a lower address.
  const auto IsPointer = [](Address Value) {
    return (Value >= 0x5500'0000'0000 && Value < 0x8000'0000'0000) ||
           TheHostHeap.startingAt(Value);
  };
  return IsPointer(Left) || (!Left && IsPointer(Right));
}

/// Next lies above all that Hull has.
void extend(AddressRange &Hull, AddressRange Next) {
  Hull = Hull.Size ? AddressRange{Hull.Begin, Next.end() - Hull.Begin} : Next;
}

} // namespace

TrackedSection::TrackedSection(const Allocation &Record, DeviceMemory &Memory,
                               AddressRange Shadow, std::uint32_t FirstSlot)
    : Record(Record), Memory(Memory), Shadow(Shadow), FirstSlot(FirstSlot),
      ChunkHasBadWords((Record.Size + ChunkSize - 1) / ChunkSize) {
  if (!Shadow.Begin)
    return;
  if (Record.From == Origin::DeclareTarget) {
    setAll(Clean);
    return;
  }
  setAll(Uninitialized);
  Memory.fillBytes(Record.targetRange(), PoisonByte);
}

std::uint64_t TrackedSection::shadowSizeOf(const Allocation &Record) {
  return linesOf(rangeOf(Record)).Size / LineSize * sizeof(LineState);
}

AddressRange TrackedSection::fromTarget(AddressRange Target) const {
  Target = Target.intersection(Record.targetRange());
  return {range().Begin + (Target.Begin - Record.Target), Target.Size};
}

Section TrackedSection::published() const {
  const bool HasBadWords = std::ranges::count(ChunkHasBadWords, true) != 0;
  return {Record.Target,
          Record.targetRange().end(),
          Shadow.Begin
              ? Shadow::of(Shadow.Begin, range().Begin % LineSize, HasBadWords)
              : layout::Shadow{},
          Record.isBlock() ? Record.Target : Record.translate(Record.HostBase),
          FirstSlot,
          Policy::Allow};
}

void TrackedSection::setAll(LineState State) {
  Memory.fillWords({Shadow.Begin, shadowSizeOf(Record)}, State);
  ChunkHasBadWords.assign(ChunkHasBadWords.size(), State == Uninitialized);
  HasStaleWords = false;
}

template <class Editor>
void TrackedSection::edit(AddressRange Part, Editor Change) {
  if (!Shadow.Begin || !Part.Size)
    return;
  const AddressRange Lines = linesOf(Part);
  const Address First = Shadow.Begin + (Lines.Begin - lineOf(range().Begin)) /
                                           LineSize * sizeof(LineState);
  std::vector<std::uint32_t> States(Lines.Size / LineSize);
  if (!Memory.read(First, std::as_writable_bytes(std::span(States))))
    return;
  const auto ChunkOf = [this](Address Inside) {
    return (std::max(Inside, range().Begin) - range().Begin) / ChunkSize;
  };
  for (auto Chunk = ChunkOf(Part.Begin); Chunk <= ChunkOf(Part.end() - 1);
       ++Chunk)
    if (Part.contains(range().intersection(
            {range().Begin + Chunk * ChunkSize, ChunkSize})))
      ChunkHasBadWords[Chunk] = false;
  bool Changed = false;
  forEachLine(Part, [&](Address Line, std::uint32_t Words) {
    std::uint32_t &State = States[(Line - Lines.Begin) / LineSize];
    const std::uint32_t Before = State;
    Change(Line, Words, State);
    Changed |= State != Before;
    if (State >> 16 & Words) {
      ChunkHasBadWords[ChunkOf(std::max(Line, Part.Begin))] = true;
      ChunkHasBadWords[ChunkOf(std::min(Line + LineSize, Part.end()) - 1)] =
          true;
    }
  });
  if (Changed)
    Memory.write(First, std::as_bytes(std::span(States)));
}

void TrackedSection::received(AddressRange Part) {
  if (!Shadow.Begin)
    return;
  if (Part == range())
    setAll(Clean);
  else
    edit(Part, [](Address, std::uint32_t Words, std::uint32_t &State) {
      State = withState(State, Words, Clean);
    });
  if (!LacksHost)
    traps::agree(Part);
  LostWrite.reset();
}

AddressRange TrackedSection::trapOverwritten(AddressRange Part) {
  AddressRange Hull;
  if (!HasStaleWords || KernelWriter || LacksHost)
    return Hull;
  inPieces(Part, [&](AddressRange Piece) {
    Contents Host(Piece);
    edit(Piece, [&](Address Line, std::uint32_t Words, std::uint32_t &State) {
      Words &= wordsIn(State, Stale);
      if (!Words || !Host.at(Line))
        return;
      traps::trapReads(Line, Words, Host.at(Line));
      extend(Hull, Piece.intersection({Line, LineSize}));
    });
  });
  return Hull;
}

TrackedSection::Damage TrackedSection::sent(AddressRange Part,
                                            Address Destination) {
  const bool IsOwnHost = !LacksHost && Destination == Part.Begin;
  if (IsOwnHost && Shadow.Begin)
    traps::agree(Part);
  else
    traps::untrapReads({Destination, Part.Size});
  const AddressRange Overwritten =
      IsOwnHost ? trapOverwritten(Part) : AddressRange{};
  AddressRange Unset;
  inPieces(Part, [&](AddressRange Piece) {
    const Address Shift = Destination - Part.Begin;
    Contents Host({Piece.Begin + Shift, Piece.Size});
    edit(Piece, [&](Address Line, std::uint32_t Words, std::uint32_t &State) {
      const std::uint32_t Unwritten = wordsIn(State, Uninitialized) & Words;
      const auto Received = [&](Address Word) {
        const AddressRange Bytes = Piece.intersection({Word, WordSize});
        return AddressRange{Bytes.Begin + Shift, Bytes.Size};
      };
      bool AllPoison = true;
      forEachWord(Line, Unwritten, [&](Address Word) {
        AllPoison &=
            isPoison(Host.at(Received(Word).Begin), Received(Word).Size);
      });
      if (IsOwnHost)
        State = withState(State, AllPoison ? Words & ~Unwritten : Words, Clean);
      forEachWord(Line, AllPoison ? Unwritten : 0, [&](Address Word) {
        const Address At = Received(Word).Begin;
        traps::trapReads(lineOf(At), bitOf(At), Host.at(lineOf(At)));
        extend(Unset, Received(Word));
      });
    });
  });
  return {Unset, Overwritten};
}

void TrackedSection::kernelWrote(AddressRange Part) {
  LentFrom = NotLent;
  Contents Host(Part);
  edit(Part, [&](Address Line, std::uint32_t Words, std::uint32_t &State) {
    if (LacksHost)
      return;
    // Without a write trap, the host has written it since the kernel started.
    Words &= wordsIn(State, Written) & traps::writeTrapsOf(Line) &
             ~traps::readTrapsOf(Line);
    if (Words && Host.at(Line))
      traps::trapReads(Line, Words, Host.at(Line));
  });
}

void TrackedSection::compareWithHost(AddressRange Part, WordChoice Choose) {
  Contents Host(Part), Device(Part, Memory, targetOf(Part.Begin));
  const auto Differs = [&](Address Word) {
    const AddressRange Bytes = Part.intersection({Word, WordSize});
    const Address Pair = Word - Word % sizeof(Address);
    return Host.at(Word) && Device.at(Word) &&
           std::memcmp(Host.at(Bytes.Begin), Device.at(Bytes.Begin),
                       Bytes.Size) != 0 &&
           !isPointerPair(Host.at(Pair), Device.at(Pair));
  };
  edit(Part, [&](Address Line, std::uint32_t Words, std::uint32_t &State) {
    Words &= Choose(Line, State);
    State = withState(State, Words, Clean);
    forEachWord(Line, Words, [&](Address Word) {
      if (!Differs(Word))
        return;
      State = withState(State, bitOf(Word), Stale);
      HasStaleWords = true;
    });
  });
}

void TrackedSection::hostWrote(AddressRange Part) {
  AddressRange Hull;
  forEachLine(Part, [&](Address Line, std::uint32_t Words) {
    if (Words & ~traps::writeTrapsOf(Line))
      extend(Hull, {Line, LineSize});
  });
  if (LacksHost || !Hull.Size)
    return;
  inPieces(Hull.intersection(Part), [this](AddressRange Piece) {
    compareWithHost(Piece, [](Address Line, std::uint32_t State) {
      return ~traps::writeTrapsOf(Line) & ~wordsIn(State, Uninitialized);
    });
  });
}

void TrackedSection::hostMayHaveWritten(AddressRange Part) {
  compareWithHost(Part, [](Address, std::uint32_t State) {
    return wordsIn(State, Clean) | wordsIn(State, Stale);
  });
}

void TrackedSection::dismiss(AddressRange Part) {
  traps::untrapReads(Part);
  edit(Part, [](Address, std::uint32_t Words, std::uint32_t &State) {
    State = withState(State, wordsIn(State, Written) & Words, Clean);
  });
}

void TrackedSection::dismissEqualWords(AddressRange Part) {
  Contents Host(Part), Device(Part, Memory, targetOf(Part.Begin));
  edit(Part, [&](Address Line, std::uint32_t Words, std::uint32_t &State) {
    std::uint32_t Equal = 0;
    forEachWord(Line, wordsIn(State, Written) & Words, [&](Address Word) {
      const AddressRange Bytes = Part.intersection({Word, WordSize});
      if (Host.at(Word) && Device.at(Word) &&
          std::memcmp(Host.at(Bytes.Begin), Device.at(Bytes.Begin),
                      Bytes.Size) == 0)
        Equal |= bitOf(Word);
    });
    State = withState(State, Equal, Clean);
    traps::untrapReads(Line, Equal);
  });
}

void TrackedSection::forgetStaleness() {
  if (std::exchange(HasStaleWords, false))
    edit(range(), [](Address, std::uint32_t Words, std::uint32_t &State) {
      State = withState(State, wordsIn(State, Stale) & Words, Clean);
    });
}

bool TrackedSection::differs(AddressRange Part) {
  std::vector<std::byte> Device(Part.Size);
  return Memory.read(targetOf(Part.Begin), Device) &&
         std::memcmp(Device.data(), pointerTo(Part.Begin), Part.Size) != 0;
}

} // namespace ompxray::access
