#include "checks/access/device/OverwrittenResults.h"

#include "checks/access/device/DeviceChecker.h"

namespace ompxray::access {

void OverwrittenResults::overwritten(TrackedSection &Section,
                                     bool BringsChanges) {
  TrackedSection::ResultUse &Use = Section.Result;
  const Fetch Fetched = LastFetches[Section.KernelWriter];
  Use.MayBeReset = !BringsChanges;
  // Any kernel may have read what needs no argument.
  const bool MayBeConsumed =
      Use.IsConsumed ||
      (Section.OverwrittenAt->Kind == Operation::Update &&
       Fetched.Launch == LastLaunches[Section.KernelWriter] &&
       Fetched.Section != Section.allocation().Target) ||
      (!Use.IsArgument && LastLaunches[Section.KernelWriter] != Launches);
  Use.MayBeMistake = !MayBeConsumed && !(Use.IsReset && Use.MayBeReset);
  if (Use.MayBeMistake && !Use.IsArgument)
    Indirect.insert(Section.allocation().Target);
}

void OverwrittenResults::updated(const TrackedSection &Section) {
  if (!Section.KernelWriter)
    return;
  Fetch &Last = LastFetches[Section.KernelWriter];
  const Fetch New{LastLaunches[Section.KernelWriter],
                  Section.allocation().Target};
  Last = {New.Launch, Last.Launch == New.Launch && Last.Section != New.Section
                          ? Fetch::Several
                          : New.Section};
}

std::vector<TrackedSection *>
OverwrittenResults::sectionsGivenTo(const Launch &L) {
  std::vector<TrackedSection *> Given;
  for (const Argument &Item : L.Arguments)
    if (Item.Target || isPointer(Item.PassedAs))
      if (TrackedSection *Section =
              Device.atTarget(Item.Target ? Item.Target : Item.Value))
        Given.push_back(Section);
  std::ranges::sort(Given);
  Given.erase(std::ranges::unique(Given).begin(), Given.end());
  return Given;
}

void OverwrittenResults::consider(TrackedSection &Section, const Launch &L) {
  TrackedSection::ResultUse &Use = Section.Result;
  Use.MayBeMistake &= Section.OverwrittenAt && !Section.hasEscaped();
  if (Use.MayBeMistake && Use.MayBeReset &&
      LastLaunches[L.Where] > Use.AddedAfter) {
    Use.IsReset = true;
    Use.MayBeMistake = false;
  }
  // Other kernels, and other stale bytes, could not be told from these.
  if (!Use.MayBeMistake || Device.isRunningKernel() ||
      !Section.staleRunsIn(Section.range()).empty())
    return;
  if (!Section.markLost(Section.range(), TrackedSection::Results::Kept))
    return;
  Section.LostEarlier = std::make_shared<HostRead>(
      HostRead{.Mapping = Section.allocation(),
               .Cause = Section.KernelWriter,
               .OverwrittenAt = Section.OverwrittenAt});
  Marked.push_back(Section.allocation().Target);
}

void OverwrittenResults::kernelStarting(const Launch &L) {
  for (TrackedSection *Section : sectionsGivenTo(L))
    consider(*Section, L);
  std::erase_if(Indirect, [&](Address Target) {
    TrackedSection *Section = Device.atTarget(Target);
    if (Section)
      consider(*Section, L);
    return !Section || !Section->Result.MayBeMistake;
  });
}

void OverwrittenResults::written(TrackedSection &Section) {
  Written.push_back(Section.allocation().Target);
  Section.Result.IsArgument = Section.Result.IsConsumed = false;
}

void OverwrittenResults::kernelEnded(const Launch &L,
                                     std::span<const CopyBack> Copies,
                                     bool WasChecked) {
  LastLaunches[L.Where] = ++Launches;
  for (const Address Target : std::exchange(Marked, {}))
    if (TrackedSection *Section = Device.atTarget(Target))
      Section->forgetLostResult();

  // Reads are not seen, and nor are writes to what is written already. So a
  // kernel consumes its sections if it has anywhere else to put its results.
  const std::vector<TrackedSection *> Given = sectionsGivenTo(L);
  std::vector<Address> Outputs = std::exchange(Written, {});
  for (const CopyBack &Copy : Copies)
    if (const TrackedSection *Section = Device.atTarget(Copy.Target.Begin))
      Outputs.push_back(Section->allocation().Target);
  for (const TrackedSection *Section : Given)
    if (Section->KernelWriter)
      Outputs.push_back(Section->allocation().Target);
  for (TrackedSection *Section : Given) {
    TrackedSection::ResultUse &Use = Section->Result;
    if (Section->KernelWriter == L.Where) {
      Use.IsArgument = true;
      Use.IsConsumed = false;
    } else {
      Use.IsConsumed |=
          !WasChecked || std::ranges::any_of(Outputs, [Section](Address Other) {
            return Other != Section->allocation().Target;
          });
    }
  }
}

} // namespace ompxray::access
