// Words how rebuilt host code came by a wrong value.
#include "explain/AccessNames.h"
#include "explain/ClauseAdvice.h"
#include "explain/MissedCopies.h"
#include "explain/Wording.h"
#include "model/HostHeap.h"
#include "source/SourceFile.h"
#include "support/Text.h"

namespace ompxray {
namespace {

/// Says that the host does something, where, and through which calls.
void describeHostAccess(DiagnosticBuilder &Out, const std::string &Deed,
                        std::span<const Place> Frames) {
  Out.Result.Location = Frames[0];
  Out.detail("the host {} {}", Deed, phraseWithFunction(Frames[0]));
  for (const Place &Call : Frames.subspan(1))
    Out.detail(Out.callerLine(Call));
}

void describeRead(DiagnosticBuilder &Out, const HostRead &Read,
                  std::string Title) {
  const Allocation &Mapping = Read.Mapping;
  const std::vector<Place> Frames = hostFramesAt(Out.Ctx, Read.Code);
  // The host's side of a block's copy is named as a block would be.
  const auto Object = TheHostHeap.containing(Read.Bytes.Begin);
  const Allocation Unmapped{
      .Target = Object ? Object->Range.Begin : Read.Bytes.Begin,
      .Size = Object ? Object->Range.Size : Read.Bytes.Size,
      .From = Origin::Block};
  const bool IsMapped = Mapping.hostRange().contains(Read.Bytes.Begin);
  ElementName Element = nameAccess(
      Out, {IsMapped ? Mapping : Unmapped,
            {IsMapped ? Mapping.translate(Read.Bytes.Begin) : Read.Bytes.Begin,
             Read.Bytes.Size},
            Frames});
  if (!IsMapped && Element.Path.empty())
    Element.Phrase = fmt::format("{:#x}", Read.Bytes.Begin);
  Out.headline(std::move(Title), Element, Read.Bytes.Begin);
  Out.Result.Device = Mapping.Device;
  describeHostAccess(Out, "reads " + Element.Phrase, Frames);
  // Each call of a shared function needs a copy of its own.
  if (Out.Found.Kind == FindingKind::StaleHostRead && !Read.ReleasedAt &&
      Frames.size() > 1)
    Out.Result.Caller = Frames[1];
}

void describeOverwrite(DiagnosticBuilder &Out, const HostRead &Read) {
  if (*Read.OverwrittenWriter)
    Out.detail("The host wrote to that section {}.",
               Out.at("written", &Out.Ctx.siteOf(*Read.OverwrittenWriter)));
  Out.detail(
      "The copy {} replaced its newer value with the unchanged one in {}.",
      Out.at("transferred", Read.Cause), Out.allocation(Read.Mapping));
  const std::string Retype = endsWithItsRegion(Out, Read.Mapping, Read.Cause)
                                 ? newMapTypeFor(Out, Read.Mapping, true, false)
                                 : "";
  Out.fix("{}, or add {} after the host's change",
          Retype.empty()
              ? "map " + clauseNameOf(Read.Mapping) + " with to alone"
              : Retype,
          Out.updateOf(Read.Mapping, "to", Out.Result.Location));
  Out.blameTemporaryAt(*Read.OverwrittenWriter);
}

void describePrivateResult(DiagnosticBuilder &Out,
                           const LostPrivateWrite &Facts) {
  const std::string &Name = Facts.Name->Name;
  const char *Kind = Facts.Clause->IsFirstprivate ? "firstprivate" : "private";
  const Place Launched = Out.Ctx.Program.locate(*Facts.Launched);
  const auto InKernel = [&Launched](const Place &Line) {
    return Place{Line.File, Line.Line, Launched.Function, Launched.Folder};
  };
  Out.headline("kernel leaves its result in a private copy", Name,
               Facts.Bytes.Begin);
  Out.Result.Device = Facts.DeviceNumber;
  Out.Result.Location = InKernel(Facts.Clause->Where);
  Out.detail("{} is made {} {}", Name, Kind,
             phraseWithFunction(Out.Result.Location));
  Out.detail("launched {}", Out.at("launched", Launched));
  Out.detail("The kernel assigns that copy {}, and it is then discarded.",
             Out.at("written", InKernel(Facts.Assigned)));
  if (Facts.KernelRead)
    Out.detail("A kernel reads the original, unchanged, {}.",
               Out.at("read", *Facts.KernelRead));
  else
    Out.detail("The host reads the original, unchanged, {}.",
               Out.at("read", &Out.Ctx.siteOf(Facts.Code)));
  Out.fix("map {0} instead of making it {1}; if several threads assign the "
          "same part of it, use a reduction or lastprivate clause",
          Name, Kind);
  Out.Result.Doubt = "The program may mean the kernel to work on a copy.";
}

bool isDoConcurrent(const Place &Launch) {
  const std::string Line = lowercase(sourceLinesFrom(Launch, 1));
  return Line.find("$omp") == std::string::npos &&
         Line.find("concurrent") != std::string::npos;
}

} // namespace

void describe(DiagnosticBuilder &Out, const UninitializedHostRead &Facts) {
  if (!Facts.Code) {
    Out.headline("a result of uninitialized data reaches the host", "",
                 Facts.Bytes.Begin);
    Out.Result.Device = Facts.Mapping.Device;
    Out.Result.Location = Out.Ctx.Program.locate(*Facts.Origin->ComputedBy);
    Out.detail("It was copied {} from {}. No rebuilt code has used it.",
               Out.at("transferred", Facts.Cause),
               Out.allocation(Facts.Mapping));
    return describeOrigin(Out, *Facts.Origin);
  }
  describeRead(Out, Facts, "host uses uninitialized data from a device");
  const std::vector<Place> Uses = hostFramesAt(Out.Ctx, Facts.UsedAt);
  const Place &Use = Uses[0];
  // The function that read the value may have returned it.
  if (const auto Caller = std::ranges::find_if(
          Uses,
          [&Out](const Place &Frame) {
            return Frame.Function != Out.Result.Location.Function;
          });
      Caller != Uses.end())
    Out.Result.Caller = *Caller;
  if (Use.Line != Out.Result.Location.Line ||
      Use.File != Out.Result.Location.File || Facts.IsHandedOn)
    Out.detail("The value, or a result of it, is {} {}.",
               Facts.IsHandedOn ? "handed to a library or a kernel" : "used",
               Out.at("read", Use));
  if (Out.Found.Level == Severity::Warning)
    Out.Result.Doubt = "It may be padding, which nothing there uses.";
  Out.detail("It was overwritten {} by a copy from {}.",
             Out.at("transferred", Facts.Cause),
             Out.device(Facts.Mapping.Device));
  if (Facts.Origin)
    return describeOrigin(Out, *Facts.Origin);
  Out.detail("Nothing had set this part of {}.", Out.allocation(Facts.Mapping));
  if (Facts.Mapping.isBlock())
    Out.fix("copy back only what a kernel has written");
  else if (const std::string Retype = newMapTypeFor(Out, Facts.Mapping, true,
                                                    Facts.Mapping.IsMappedFrom);
           !Retype.empty())
    Out.fix(
        "{} to keep the host's values, or copy back only what a kernel writes",
        Retype);
  else
    Out.fix("copy back only what a kernel writes, or map {} with tofrom to "
            "keep the rest",
            clauseNameOf(Facts.Mapping));
  describeSkippedUpdates(Out, Facts.Mapping, Facts.State, Facts.Bytes, true);
}

void describe(DiagnosticBuilder &Out, const StaleHostRead &Facts) {
  describeRead(Out, Facts, "host reads an old value");
  if (Out.Found.DowngradedBy == Downgrade::None)
    Out.Result.Doubt = "The program may mean to use the old value, as it does "
                       "when it keeps its input or a snapshot.";
  if (Facts.OverwrittenWriter) {
    describeOverwrite(Out, Facts);
    return describeSkippedUpdates(Out, Facts.Mapping, Facts.State, Facts.Bytes,
                                  true);
  }
  const Allocation Mapping = Out.Ctx.currentFormOf(Facts.Mapping);
  Out.detail("A newer value {} only on {}, in {}.",
             Facts.ReleasedAt ? "was" : "is", Out.device(Mapping.Device),
             Out.allocation(Mapping));
  Out.detail("The kernel launched {} wrote to it.",
             Out.at("launched", Facts.Cause));
  if (const PartialUpdate *Update = Facts.missedBy())
    Out.detail("The update {} copied nothing outside its bytes {} to {}.",
               Out.at("transferred", Update->At),
               Update->Host.Begin - Mapping.Host,
               Update->Host.end() - 1 - Mapping.Host);
  if (Facts.ReleasedAt) {
    Out.detail("It was unmapped {} without a copy back.",
               Out.at("unmapped", *Facts.ReleasedAt));
    Out.Result.Fix = copyBackFor(Out, Mapping, Facts.State, *Facts.ReleasedAt);
    describeDroppedCopy(Out, Mapping, *Facts.ReleasedAt, false);
  } else {
    const PartialUpdate *Short = Facts.missedBy();
    Out.fix("add {} before the read {}{}",
            Out.updateOf(Mapping, "from", Out.Result.Location),
            phraseOf(Out.Result.Location),
            Short
                ? ", or lengthen the update " + Out.at("transferred", Short->At)
                : "");
  }
  describeSkippedUpdates(Out, Mapping, Facts.State, Facts.Bytes, false);
  Out.blameTemporaryAt(Facts.Code);
  Out.listHistory(Mapping);
  Out.detail(Out.downgradeReason());
}

void describe(DiagnosticBuilder &Out, const EarlyHostRead &Facts) {
  describeRead(Out, Facts, "host reads a result before it has arrived");
  const bool IsRoutine = Facts.Cause->Kind == Operation::ApiCall;
  Out.detail("The {} {} had not finished, and has now changed "
             "the value.",
             IsRoutine ? "asynchronous copy" : "nowait construct",
             Out.at(Facts.Cause->Kind == Operation::Launch ? "launched"
                                                           : "transferred",
                    Facts.Cause));
  Out.detail("It is in {}.", Out.allocation(Facts.Mapping));
  Out.fix("put a {} before the read, or {}", Vocabulary(Facts.Cause).wait(),
          IsRoutine ? "copy synchronously" : "drop nowait");
}

void describe(DiagnosticBuilder &Out, const OverwrittenResult &Facts) {
  describeRead(Out, Facts, OverwrittenResultHeadline);
  describeOverwritingCopy(Out, Facts, Facts.Mapping);
  Out.Result.Doubt = "The program may mean to reset the device's copy, and to "
                     "go on with its input.";
  Out.fix("if the copy {} is to fetch the result, write from in place of to",
          Out.at("transferred", Facts.OverwrittenAt));
}

void describe(DiagnosticBuilder &Out, const LostPrivateWrite &Facts) {
  if (Facts.Clause)
    return describePrivateResult(Out, Facts);
  const std::string &Name = Facts.Name->Name;
  Out.headline("kernel assigns a private copy of a scalar", Name,
               Facts.Bytes.Begin);
  Out.Result.Device = Facts.DeviceNumber;
  Place &Assigned = Out.Result.Location =
      Out.Ctx.Program.locate(*Facts.Launched);
  // flang gives the end of a reduction no line.
  if (Facts.Assigned.Line) {
    Assigned.File = Facts.Assigned.File;
    Assigned.Line = Facts.Assigned.Line;
  }
  Out.detail("{} is assigned {}", Name, phraseWithFunction(Assigned));
  Out.detail("launched on {} {}", Out.device(Facts.DeviceNumber),
             Out.at("launched", Facts.Launched));
  Out.detail("A scalar with no clause on the launch is firstprivate, even if "
             "it is mapped.");
  Out.detail("The host reads its own copy, unchanged, {}.",
             Out.at("read", &Out.Ctx.siteOf(Facts.Code)));
  const std::string Directive = "to the directive " +
                                Out.at("launched", Facts.Launched),
                    Map = mapClause(true, true, Name);
  if (Facts.Launched->IsFortran &&
      isDoConcurrent(Out.Ctx.Program.locate(*Facts.Launched))) {
    Out.detail("flang 22 loses the result of a do concurrent even if that has "
               "a reduce clause.");
    Out.fix("write the loop {} as a target teams distribute parallel do, with "
            "a reduction clause for {}",
            Out.at("launched", Facts.Launched), Name);
  } else if (!Facts.IsParallel)
    Out.fix("add {} {}", Map, Directive);
  else if (!Facts.Operator.empty())
    Out.fix("add {} {}",
            Vocabulary(Facts.Launched).reduction(Facts.Operator, Name),
            Directive);
  else
    Out.fix("add a reduction clause for {} {}; if only one thread assigns it, "
            "add {}",
            Name, Directive, Map);
  Out.Result.Doubt = "The program may mean the kernel to work on a copy.";
}

void describe(DiagnosticBuilder &Out, const DeviceMemoryAccess &Facts) {
  const auto &[Bytes, Writes, Code, Memory] = Facts;
  const bool Faulted = Bytes.Size == 0;
  const char *Verb = Writes ? "writes" : "reads";
  const std::vector<Place> Frames = hostFramesAt(Out.Ctx, Code);
  // The source has the name of the device pointer, where a clause has the
  // host's.
  const Allocation Holder{.Target = Memory.Extent.Begin,
                          .Size = Memory.Extent.Size,
                          .From = Origin::Block};
  ElementName Element = nameAccess(
      Out, {Holder,
            {Bytes.Begin, Faulted ? Memory.Extent.Size + 1 : Bytes.Size},
            Frames});
  const std::string Mapped = Memory.Alloc ? variableOf(*Memory.Alloc) : "";
  if (Element.InBinary && Element.InBinary->Variable.empty())
    Element.InBinary = {Mapped,
                        Memory.Alloc && Memory.Alloc->CreatedAt
                            ? Out.Ctx.Program.locate(*Memory.Alloc->CreatedAt)
                            : Place{}};
  if (Element.Path.empty())
    Element = {Mapped, fmt::format("{:#x}", Bytes.Begin), Element.InBinary};
  Out.headline(fmt::format("host {} device memory", Verb), Element,
               Bytes.Begin);
  Out.Result.Device = publicNumberOf(Memory.DeviceNumber);
  describeHostAccess(Out, fmt::format("{} {}", Verb, Element.Phrase), Frames);
  Out.detail("It is {}.", Out.address(Memory));
  Out.detail(
      Faulted ? "The host cannot reach that memory, so the program has crashed."
              : "That works on the CPU device, but beside a GPU it crashes.");
  if (Memory.Alloc && !Memory.Alloc->isBlock())
    Out.fix("use the host's address here, with {} to copy the data; only "
            "kernels and device libraries can use this one",
            Vocabulary(Memory.Alloc->CreatedAt).update());
  else
    Out.fix("copy the data {} the device with {}, or do this in a kernel",
            Writes ? "to" : "from",
            Memory.Native ? "the vendor's memcpy" : "omp_target_memcpy");
}

} // namespace ompxray
