// Words how rebuilt host code came by a wrong value.
#include "explain/AccessNames.h"
#include "explain/ClauseAdvice.h"
#include "explain/MissedCopies.h"
#include "explain/Wording.h"
#include "model/HostHeap.h"

namespace ompxray {
namespace {

/// Says that the host does something, where, and through which calls.
void describeHostAccess(DiagnosticBuilder &Text, const std::string &Deed,
                        std::span<const Place> Frames) {
  Text.Result.Location = Frames[0];
  Text.detail("the host {} {}", Deed, phraseWithFunction(Frames[0]));
  for (const Place &Call : Frames.subspan(1))
    Text.detail(Text.callerLine(Call));
}

void describeRead(DiagnosticBuilder &Text, const HostRead &Read,
                  std::string Title) {
  const Allocation &Mapping = Read.Mapping;
  const std::vector<Place> Frames = hostFramesAt(Text.Ctx, Read.Code);
  // The host's side of a block's copy is named as a block would be.
  const auto Object = TheHostHeap.containing(Read.Bytes.Begin);
  const Allocation Unmapped{
      .Target = Object ? Object->Range.Begin : Read.Bytes.Begin,
      .Size = Object ? Object->Range.Size : Read.Bytes.Size,
      .From = Origin::Block};
  const bool IsMapped = Mapping.hostRange().contains(Read.Bytes.Begin);
  ElementName Element = nameAccess(
      Text, {IsMapped ? Mapping : Unmapped,
             {IsMapped ? Mapping.translate(Read.Bytes.Begin) : Read.Bytes.Begin,
              Read.Bytes.Size},
             Frames});
  if (!IsMapped && Element.Path.empty())
    Element.Phrase = fmt::format("{:#x}", Read.Bytes.Begin);
  Text.headline(std::move(Title), Element, Read.Bytes.Begin);
  Text.Result.Device = Mapping.Device;
  describeHostAccess(Text, "reads " + Element.Phrase, Frames);
  // Each call of a shared function needs a copy of its own.
  if (Text.Found.Kind == FindingKind::StaleHostRead && !Read.ReleasedAt &&
      Frames.size() > 1)
    Text.Result.Caller = Frames[1];
}

void describeOverwrite(DiagnosticBuilder &Text, const HostRead &Read) {
  if (*Read.OverwrittenWriter)
    Text.detail("The host wrote to that section {}.",
                Text.at("written", &Text.Ctx.siteOf(*Read.OverwrittenWriter)));
  Text.detail(
      "The copy {} replaced its newer value with the unchanged one in {}.",
      Text.at("transferred", Read.Cause), Text.allocation(Read.Mapping));
  const std::string Retype =
      endsWithItsRegion(Text, Read.Mapping, Read.Cause)
          ? newMapTypeFor(Text, Read.Mapping, true, false)
          : "";
  Text.fix("{}, or add {} after the host's change",
           Retype.empty()
               ? "map " + clauseNameOf(Read.Mapping) + " with to alone"
               : Retype,
           Text.updateOf(Read.Mapping, "to", Text.Result.Location));
  Text.blameTemporaryAt(*Read.OverwrittenWriter);
}

void describePrivateResult(DiagnosticBuilder &Text,
                           const LostPrivateWrite &Facts) {
  const std::string &Name = Facts.Name->Name;
  const char *Kind = Facts.Clause->IsFirstprivate ? "firstprivate" : "private";
  const Place Launched = Text.Ctx.Program.locate(*Facts.Launched);
  const auto InKernel = [&Launched](const Place &Line) {
    return Place{Line.File, Line.Line, Launched.Function, Launched.Folder};
  };
  Text.headline("kernel leaves its result in a private copy", Name,
                Facts.Bytes.Begin);
  Text.Result.Device = Facts.DeviceNumber;
  Text.Result.Location = InKernel(Facts.Clause->Where);
  Text.detail("{} is made {} {}", Name, Kind,
              phraseWithFunction(Text.Result.Location));
  Text.detail("launched {}", Text.at("launched", Launched));
  Text.detail("The kernel assigns that copy {}, and it is then discarded.",
              Text.at("written", InKernel(Facts.Assigned)));
  if (Facts.KernelRead)
    Text.detail("A kernel reads the original, unchanged, {}.",
                Text.at("read", *Facts.KernelRead));
  else
    Text.detail("The host reads the original, unchanged, {}.",
                Text.at("read", &Text.Ctx.siteOf(Facts.Code)));
  Text.fix("map {0} instead of making it {1}; if several threads assign the "
           "same part of it, use a reduction or lastprivate clause",
           Name, Kind);
  Text.Result.Doubt = "The program may mean the kernel to work on a copy.";
}

} // namespace

void describe(DiagnosticBuilder &Text, const UninitializedHostRead &Facts) {
  if (!Facts.Code) {
    Text.headline("a result of uninitialized data reaches the host", "",
                  Facts.Bytes.Begin);
    Text.Result.Device = Facts.Mapping.Device;
    Text.Result.Location = Text.Ctx.Program.locate(*Facts.Origin->ComputedBy);
    Text.detail("It was copied {} from {}. No rebuilt code has used it.",
                Text.at("transferred", Facts.Cause),
                Text.allocation(Facts.Mapping));
    return describeOrigin(Text, *Facts.Origin);
  }
  describeRead(Text, Facts, "host uses uninitialized data from a device");
  const std::vector<Place> Uses = hostFramesAt(Text.Ctx, Facts.UsedAt);
  const Place &Use = Uses[0];
  // The function that read the value may have returned it.
  if (const auto Caller = std::ranges::find_if(
          Uses,
          [&Text](const Place &Frame) {
            return Frame.Function != Text.Result.Location.Function;
          });
      Caller != Uses.end())
    Text.Result.Caller = *Caller;
  if (Use.Line != Text.Result.Location.Line ||
      Use.File != Text.Result.Location.File || Facts.IsHandedOn)
    Text.detail("The value, or a result of it, is {} {}.",
                Facts.IsHandedOn ? "handed to a library or a kernel" : "used",
                Text.at("read", Use));
  if (Text.Found.Level == Severity::Warning)
    Text.Result.Doubt = "It may be padding, which nothing there uses.";
  Text.detail("It was overwritten {} by a copy from {}.",
              Text.at("transferred", Facts.Cause),
              Text.device(Facts.Mapping.Device));
  if (Facts.Origin)
    return describeOrigin(Text, *Facts.Origin);
  Text.detail("Nothing had set this part of {}.",
              Text.allocation(Facts.Mapping));
  if (Facts.Mapping.isBlock())
    Text.fix("copy back only what a kernel has written");
  else if (const std::string Retype = newMapTypeFor(Text, Facts.Mapping, true,
                                                    Facts.Mapping.IsMappedFrom);
           !Retype.empty())
    Text.fix(
        "{} to keep the host's values, or copy back only what a kernel writes",
        Retype);
  else
    Text.fix("copy back only what a kernel writes, or map {} with tofrom to "
             "keep the rest",
             clauseNameOf(Facts.Mapping));
  describeSkippedUpdates(Text, Facts.Mapping, Facts.State, Facts.Bytes, true);
}

void describe(DiagnosticBuilder &Text, const StaleHostRead &Facts) {
  describeRead(Text, Facts, "host reads an old value");
  if (Text.Found.DowngradedBy == Downgrade::None)
    Text.Result.Doubt = "The program may mean to use the old value, as it does "
                        "when it keeps its input or a snapshot.";
  if (Facts.OverwrittenWriter) {
    describeOverwrite(Text, Facts);
    return describeSkippedUpdates(Text, Facts.Mapping, Facts.State, Facts.Bytes,
                                  true);
  }
  const Allocation Mapping = Text.Ctx.currentFormOf(Facts.Mapping);
  Text.detail("A newer value {} only on {}, in {}.",
              Facts.ReleasedAt ? "was" : "is", Text.device(Mapping.Device),
              Text.allocation(Mapping));
  Text.detail("The kernel launched {} wrote to it.",
              Text.at("launched", Facts.Cause));
  if (const PartialUpdate *Update = Facts.missedBy())
    Text.detail("The update {} copied nothing outside its bytes {} to {}.",
                Text.at("transferred", Update->At),
                Update->Host.Begin - Mapping.Host,
                Update->Host.end() - 1 - Mapping.Host);
  if (Facts.ReleasedAt) {
    Text.detail("It was unmapped {} without a copy back.",
                Text.at("unmapped", *Facts.ReleasedAt));
    Text.Result.Fix =
        copyBackFor(Text, Mapping, Facts.State, *Facts.ReleasedAt);
    describeDroppedCopy(Text, Mapping, *Facts.ReleasedAt, false);
  } else {
    const PartialUpdate *Short = Facts.missedBy();
    Text.fix("add {} before the read {}{}",
             Text.updateOf(Mapping, "from", Text.Result.Location),
             phraseOf(Text.Result.Location),
             Short ? ", or lengthen the update " +
                         Text.at("transferred", Short->At)
                   : "");
  }
  describeSkippedUpdates(Text, Mapping, Facts.State, Facts.Bytes, false);
  Text.blameTemporaryAt(Facts.Code);
  Text.listHistory(Mapping);
  Text.detail(Text.downgradeReason());
}

void describe(DiagnosticBuilder &Text, const EarlyHostRead &Facts) {
  describeRead(Text, Facts, "host reads a result before it has arrived");
  const bool IsRoutine = Facts.Cause->Kind == Operation::ApiCall;
  Text.detail("The {} {} had not finished, and has now changed "
              "the value.",
              IsRoutine ? "asynchronous copy" : "nowait construct",
              Text.at(Facts.Cause->Kind == Operation::Launch ? "launched"
                                                             : "transferred",
                      Facts.Cause));
  Text.detail("It is in {}.", Text.allocation(Facts.Mapping));
  Text.fix("put a {} before the read, or {}", Vocabulary(Facts.Cause).wait(),
           IsRoutine ? "copy synchronously" : "drop nowait");
}

void describe(DiagnosticBuilder &Text, const OverwrittenResult &Facts) {
  describeRead(Text, Facts, OverwrittenResultHeadline);
  describeOverwritingCopy(Text, Facts, Facts.Mapping);
  Text.Result.Doubt = "The program may mean to reset the device's copy, and to "
                      "go on with its input.";
  Text.fix("if the copy {} is to fetch the result, write from in place of to",
           Text.at("transferred", Facts.OverwrittenAt));
}

void describe(DiagnosticBuilder &Text, const LostPrivateWrite &Facts) {
  if (Facts.Clause)
    return describePrivateResult(Text, Facts);
  const std::string &Name = Facts.Name->Name;
  Text.headline("kernel assigns a private copy of a scalar", Name,
                Facts.Bytes.Begin);
  Text.Result.Device = Facts.DeviceNumber;
  Place &Assigned = Text.Result.Location =
      Text.Ctx.Program.locate(*Facts.Launched);
  Assigned.File = Facts.Assigned.File;
  Assigned.Line = Facts.Assigned.Line;
  Text.detail("{} is assigned {}", Name, phraseWithFunction(Assigned));
  Text.detail("launched on {} {}", Text.device(Facts.DeviceNumber),
              Text.at("launched", Facts.Launched));
  Text.detail("A scalar with no clause on the launch is firstprivate, even if "
              "it is mapped.");
  Text.detail("The host reads its own copy, unchanged, {}.",
              Text.at("read", &Text.Ctx.siteOf(Facts.Code)));
  const std::string Directive = "to the directive " +
                                Text.at("launched", Facts.Launched),
                    Map = mapClause(true, true, Name);
  if (!Facts.IsParallel)
    Text.fix("add {} {}", Map, Directive);
  else if (!Facts.Operator.empty())
    Text.fix("add reduction({}: {}) {}", Facts.Operator, Name, Directive);
  else
    Text.fix("add a reduction clause for {} {}; if only one thread assigns it, "
             "add {}",
             Name, Directive, Map);
  Text.Result.Doubt = "The program may mean the kernel to work on a copy.";
}

void describe(DiagnosticBuilder &Text, const DeviceMemoryAccess &Facts) {
  const auto &[Bytes, Writes, Code, Memory] = Facts;
  const bool Faulted = Bytes.Size == 0;
  const char *Verb = Writes ? "writes" : "reads";
  const std::vector<Place> Frames = hostFramesAt(Text.Ctx, Code);
  // The source has the name of the device pointer, where a clause has the
  // host's.
  const Allocation Holder{.Target = Memory.Extent.Begin,
                          .Size = Memory.Extent.Size,
                          .From = Origin::Block};
  ElementName Element = nameAccess(
      Text, {Holder,
             {Bytes.Begin, Faulted ? Memory.Extent.Size + 1 : Bytes.Size},
             Frames});
  const std::string Mapped = Memory.Alloc ? variableOf(*Memory.Alloc) : "";
  if (Element.InBinary && Element.InBinary->Variable.empty())
    Element.InBinary = {Mapped,
                        Memory.Alloc && Memory.Alloc->CreatedAt
                            ? Text.Ctx.Program.locate(*Memory.Alloc->CreatedAt)
                            : Place{}};
  if (Element.Path.empty())
    Element = {Mapped, fmt::format("{:#x}", Bytes.Begin), Element.InBinary};
  Text.headline(fmt::format("host {} device memory", Verb), Element,
                Bytes.Begin);
  Text.Result.Device = publicNumberOf(Memory.DeviceNumber);
  describeHostAccess(Text, fmt::format("{} {}", Verb, Element.Phrase), Frames);
  Text.detail("It is {}.", Text.address(Memory));
  Text.detail(
      Faulted ? "The host cannot reach that memory, so the program has crashed."
              : "That works on the CPU device, but beside a GPU it crashes.");
  if (Memory.Alloc && !Memory.Alloc->isBlock())
    Text.fix("use the host's address here, with {} to copy the data; only "
             "kernels and device libraries can use this one",
             Vocabulary(Memory.Alloc->CreatedAt).update());
  else
    Text.fix("copy the data {} the device with {}, or do this in a kernel",
             Writes ? "to" : "from",
             Memory.Native ? "the vendor's memcpy" : "omp_target_memcpy");
}

} // namespace ompxray
