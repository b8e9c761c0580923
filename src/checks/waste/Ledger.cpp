#include "checks/waste/Ledger.h"

#include "support/Hash.h"

#include <algorithm>

namespace ompxray::waste {
namespace {

constexpr std::size_t MaxOpenUploads = 64;

/// A block has no host data, so its place and size stand for that.
std::size_t identityOf(const Copy &Whole) {
  return hashOf(Whole.DeviceNumber,
                Whole.IsBlock ? addressOf(Whole.At) : Whole.Host,
                Whole.Target.Size);
}

} // namespace

void Ledger::allocated(const Allocation &New, std::size_t Recorded,
                       double Seconds) {
  const Copy Whole{.At = New.CreatedAt,
                   .Name = New.Name,
                   .DeviceNumber = New.Device,
                   .Target = New.targetRange(),
                   .Host = New.Host,
                   .IsBlock = New.isBlock(),
                   .Lifetime = ++LifetimeCount,
                   .Seconds = Seconds,
                   .Recorded = Recorded};
  Live[New.Device].emplace(
      New.targetRange(),
      Lifetime{.Whole = Whole,
               .Bounds = New.Bounds,
               .HostBase = New.HostBase,
               .IsRepeat = Released.contains(identityOf(Whole)),
               .IsReachable = New.From != Origin::Clause,
               .HasEscaped = New.isBlock()});
}

Lifetime *Ledger::lifetimeAt(int DeviceNumber, Address Target) {
  return Live[DeviceNumber].find(Target);
}

std::vector<Copy> Ledger::liveOn(int DeviceNumber) {
  std::vector<Copy> Found;
  for (const auto &[Target, Life] : Live[DeviceNumber].all())
    Found.push_back(Life.Whole);
  return Found;
}

void Ledger::noteUse(Lifetime &Life, AddressRange Part,
                     const std::optional<DeviceUse> &Use) {
  Life.UseIsKnown &= Use.has_value();
  if (Use)
    Life.Touched = Life.Touched.hull(Use->Touched);
  for (Upload &Open : Life.Uploads)
    if (Open.Made.Target.overlaps(Part)) {
      Open.IsRead |= Use ? Use->ReadsCopiedValues || Use->ReturnsCopiedValues
                         : Open.Launches != Launches || Life.HasEscaped;
      Open.IsWritten |= Use && Use->Writes;
    }
}

void Ledger::count(WasteReason Reason, const Copy &Wasted, Lifetime *Life) {
  Sums.addCopy(Reason, Wasted);
  if (Life && Life->Whole.Lifetime == Wasted.Lifetime) {
    --Life->Needed.Count;
    Life->Needed.Bytes -= Wasted.Target.Size;
    Life->Needed.Seconds -= Wasted.Seconds;
  }
}

bool Ledger::judgeUpload(const Upload &Ended, Lifetime &Life,
                         WasteReason IfUnread) {
  // Had kernels changed it, it might have had to be reset.
  if (const Contents *Now = Ended.IsRepeat ? Known.find(Ended.Made) : nullptr;
      Ended.IsRead && !(Now && Now->Kernels.Changes == false))
    return false;
  count(Ended.IsRead      ? WasteReason::SentAgain
        : Ended.IsWritten ? WasteReason::OnlyWritten
                          : IfUnread,
        Ended.Made, &Life);
  return true;
}

std::optional<WasteReason> Ledger::whyRedundant(const Copy &Made,
                                                const Contents &Before,
                                                const Lifetime &Life) const {
  if (Before.Last.Lifetime != Made.Lifetime)
    return Before.WasCurrentAtRelease && !Before.Last.ToDevice
               ? std::optional(WasteReason::RoundTrip)
               : std::nullopt;
  return (Before.Launches == Launches && !Life.HasEscaped) ||
                 Before.Kernels.Changes == false
             ? std::optional(WasteReason::DeviceHeldIt)
             : std::nullopt;
}

void Ledger::uploaded(const Copy &Made, std::uint64_t Hash) {
  Lifetime *Life = lifetimeAt(Made.DeviceNumber, Made.Target.Begin);
  if (!Life)
    return;
  Life->Needed += Made.cost();
  const Contents *Before = Known.find(Made);
  const bool IsSame = Before && Before->Hash == Hash;
  const auto Reason =
      IsSame ? whyRedundant(Made, *Before, *Life) : std::nullopt;
  const std::vector<Copy> Fetches = Unread.take(Made.hostRange());
  if (Reason) {
    count(*Reason, Made, Life);
    // The way there is waste too, unless the host has read it. Without a
    // rebuild, only an update suggests that.
    if (!Before->Last.ToDevice && !Before->LastIsCounted &&
        (!Fetches.empty() ||
         (!Before->LastIsRebuilt && Reason == WasteReason::RoundTrip)))
      count(WasteReason::RoundTrip, Before->Last, Life);
  } else {
    std::erase_if(Life->Uploads, [&](const Upload &Open) {
      if (Made.Target.contains(Open.Made.Target))
        judgeUpload(Open, *Life,
                    Open.Launches == Launches
                        ? WasteReason::ReplacedBeforeKernel
                        : WasteReason::UnreadOnDevice);
      return Made.Target.overlaps(Open.Made.Target);
    });
    if (Life->Uploads.size() < MaxOpenUploads)
      Life->Uploads.push_back(
          {Made, Hash, Launches,
           IsSame && Before->Last.Lifetime != Made.Lifetime});
  }
  Known.entryFor(Made).record(Made, Hash, Launches);
}

void Ledger::fetched(const Copy &Made, std::uint64_t Hash, bool IsRebuilt) {
  const bool IsWatched = IsRebuilt && UnreadFetches::seesReads();
  Lifetime *Life = lifetimeAt(Made.DeviceNumber, Made.Target.Begin);
  if (!Life)
    return;
  Life->Needed += Made.cost();
  Contents *Before = Known.find(Made);
  const bool IsSame = Before && Before->Hash == Hash;
  if (Before && Before->Last.ToDevice && Before->Last.Lifetime == Made.Lifetime)
    Before->Kernels.Changes = !IsSame;
  // Between two copies back, a host that was not looked at may have cleared it.
  const bool IsRedundant =
      IsSame && Before->Last.Host == Made.Host &&
      !Before->Host.Changes.value_or(!Before->Last.ToDevice);
  if (IsRedundant) {
    count(WasteReason::HostHeldIt, Made, Life);
  } else {
    for (Upload &Open : Life->Uploads)
      Open.IsRead |= !IsWatched && Open.Made.Target.overlaps(Made.Target);
    for (const Copy &Old : Unread.take(Made.hostRange()))
      if (Made.hostRange().contains(Old.hostRange()))
        count(WasteReason::UnreadOnHost, Old, Life);
    if (IsWatched)
      Unread.add(Made);
  }
  Contents &Now = Known.entryFor(Made);
  Now.record(Made, Hash, Launches);
  Now.LastIsCounted = IsRedundant;
  Now.LastIsRebuilt = IsRebuilt;
  Now.HostGotSame |= IsSame;
}

std::optional<Lifetime> Ledger::release(int DeviceNumber, Address Target) {
  Lifetime *Life = lifetimeAt(DeviceNumber, Target);
  if (!Life)
    return std::nullopt;
  Lifetime Ended = std::move(*Life);
  const Copy &Whole = Ended.Whole;
  Live[DeviceNumber].erase(Whole.Target);
  if (Released.size() == KnownContents::MaxRanges)
    Released.clear();
  Released.insert(identityOf(Whole));
  // Another block gets its addresses, but none of its bytes.
  if (Whole.IsBlock)
    Known.forget(Whole);
  Known.forEachIn(DeviceNumber, Whole.data(), [this](Contents &Part) {
    Part.WasCurrentAtRelease = Part.Launches == Launches;
  });
  return Ended;
}

void Ledger::judge(Lifetime Ended, double Seconds) {
  // Guess: a mapping is too large if kernels touch at most a quarter of it. One
  // of which they touch more gets no note for the rest.
  constexpr std::uint64_t SmallPart = 4;
  const Copy &Whole = Ended.Whole;
  Cost Allocating{1, Whole.Target.Size, Whole.Seconds + Seconds};
  if (!Whole.At)
    return;
  if (!Ended.HasEscaped &&
      (Ended.UseIsKnown ? !Ended.Touched.Size
                        : !Ended.IsArgument && !Ended.IsReachable)) {
    Unread.take(Whole.hostRange());
    Sums.add(WasteReason::Untouched, Whole,
             {1, std::max(Allocating.Bytes, Ended.Needed.Bytes),
              Allocating.Seconds + Ended.Needed.Seconds});
    return;
  }
  Reset Resets = Reset::None;
  for (const Upload &Open : Ended.Uploads)
    if (!judgeUpload(Open, Ended, WasteReason::UnreadOnDevice) &&
        Open.IsRepeat && Open.Made.At == Whole.At) {
      Resets = Ended.UseIsKnown ? Reset::IsNeeded : Reset::MayBeNeeded;
      Allocating.Seconds += Ended.UseIsKnown ? 0 : Open.Made.Seconds;
    }
  if (Ended.IsRepeat)
    Sums.add(WasteReason::Reallocated, Whole, Allocating).Resets = Resets;
  if (Ended.UseIsKnown && !Ended.HasEscaped &&
      Ended.Needed.Bytes >= Whole.Target.Size &&
      Ended.Touched.Size * SmallPart <= Whole.Target.Size) {
    const double Share =
        1 - static_cast<double>(Ended.Touched.Size) / Whole.Target.Size;
    WastedWork &Sum =
        Sums.add(WasteReason::PartlyTouched, Whole,
                 {Ended.Needed.Count,
                  static_cast<std::uint64_t>(Ended.Needed.Bytes * Share),
                  Ended.Needed.Seconds * Share});
    Sum.Touched = {Ended.Touched.Begin - Whole.Target.Begin,
                   Ended.Touched.Size};
    Sum.Bounds = Ended.Bounds;
    Sum.HostBase = Ended.HostBase;
    Unread.take(Whole.hostRange());
  }
}

void Ledger::hostFreed(AddressRange Host) {
  for (const Copy &Old : Unread.take(Host))
    count(WasteReason::UnreadOnHost, Old, nullptr);
}

} // namespace ompxray::waste
