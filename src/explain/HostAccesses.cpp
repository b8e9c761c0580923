// Words how rebuilt host code came by a wrong value.
#include "explain/Elements.h"
#include "explain/Wording.h"

namespace ompxray {
namespace {

void describeRead(DiagnosticBuilder &Text, const HostRead &Read,
                  std::string Title) {
  const Allocation &Mapping = Read.Mapping;
  ElementName Element{{}, fmt::format("{:#x}", Read.Bytes.Begin)};
  if (Mapping.hostRange().contains(Read.Bytes.Begin))
    Element =
        nameElement(Text.Ctx, Mapping,
                    {Mapping.translate(Read.Bytes.Begin), Read.Bytes.Size});
  Text.headline(std::move(Title), Element.Path, Read.Bytes.Begin);
  Text.Result.Device = Mapping.Device;
  Text.Result.Location = Text.Ctx.Program.locate(Text.Ctx.siteOf(Read.Code));
  Text.detail("the host reads {} {}", Element.Phrase,
              phraseWithFunction(Text.Result.Location));
}

/// With the history that it has by now.
Allocation currentFormOf(CheckContext &Ctx, const Allocation &Mapping) {
  const auto Tables = Ctx.Tables.lock();
  const auto IsIt = [&Mapping](const Allocation &Other) {
    return Other.Host == Mapping.Host && Other.CreatedAt == Mapping.CreatedAt;
  };
  if (const Allocation *Live = Tables->findHolder(Mapping.Target);
      Live && IsIt(*Live))
    return *Live;
  const auto *Released = Tables->findReleasedHost(Mapping.Device, Mapping.Host);
  return Released && IsIt(Released->Was) ? Released->Was : Mapping;
}

void describeOverwrite(DiagnosticBuilder &Text, const HostRead &Read) {
  if (*Read.OverwrittenWriter)
    Text.detail("The host wrote to that section {}.",
                Text.at("written", &Text.Ctx.siteOf(*Read.OverwrittenWriter)));
  Text.detail(
      "The copy {} replaced its newer value with the unchanged one in {}.",
      Text.at("transferred", Read.Cause), Text.allocation(Read.Mapping));
  Text.fix("map {0} with to alone, or add {1} to({0}) after the host's change",
           clauseNameOf(Read.Mapping),
           Syntax(Read.Cause).directive("target update"));
  Text.blameTemporaryAt(*Read.OverwrittenWriter);
}

} // namespace

void describe(DiagnosticBuilder &Text, const UninitializedHostRead &Facts) {
  describeRead(Text, Facts, "host uses uninitialized data from a device");
  Text.detail("It was overwritten {} by a copy from {}.",
              Text.at("transferred", Facts.Cause),
              Text.device(Facts.Mapping.Device));
  Text.detail("Nothing had set this part of {}.",
              Text.allocation(Facts.Mapping));
  if (Facts.Mapping.isBlock())
    Text.fix("copy back only what a kernel has written");
  else
    Text.fix("copy back only what a kernel writes, or map {} with tofrom to "
             "keep the rest",
             clauseNameOf(Facts.Mapping));
}

void describe(DiagnosticBuilder &Text, const StaleHostRead &Facts) {
  describeRead(Text, Facts, "host reads an old value");
  if (Text.Found.DowngradedBy == Downgrade::None)
    Text.Result.Doubt = "The program may mean to use the old value, as it does "
                        "when it keeps its input or a snapshot.";
  if (Facts.OverwrittenWriter)
    return describeOverwrite(Text, Facts);
  const Allocation Mapping = currentFormOf(Text.Ctx, Facts.Mapping);
  Text.detail("A newer value {} only on {}, in {}.",
              Facts.ReleasedAt ? "was" : "is", Text.device(Mapping.Device),
              Text.allocation(Mapping));
  Text.detail("The kernel launched {} wrote to it.",
              Text.at("launched", Facts.Cause));
  if (Facts.ReleasedAt) {
    Text.detail("It was unmapped {} without a copy back.",
                Text.at("unmapped", *Facts.ReleasedAt));
    Text.fix("map {} with from or tofrom where it is unmapped",
             clauseNameOf(Mapping));
  } else {
    Text.fix("add {} from({}) before the read",
             Syntax(Facts.Cause).directive("target update"),
             clauseNameOf(Mapping));
  }
  Text.blameTemporaryAt(Facts.Code);
  Text.detail(Text.history(Mapping));
  Text.detail(Text.downgradeReason());
}

void describe(DiagnosticBuilder &Text, const EarlyHostRead &Facts) {
  describeRead(Text, Facts, "host reads a result before it has arrived");
  Text.detail("The nowait construct {} had not finished, and has now changed "
              "the value.",
              Text.at(Facts.Cause->Kind == Operation::Launch ? "launched"
                                                             : "transferred",
                      Facts.Cause));
  Text.detail("It is in {}.", Text.allocation(Facts.Mapping));
  Text.fix("put a {} before the read, or drop nowait",
           Syntax(Facts.Cause).directive("taskwait"));
}

void describe(DiagnosticBuilder &Text, const LostPrivateWrite &Facts) {
  const Allocation &Mapping = Facts.Mapping;
  const std::string Name = clauseNameOf(Mapping);
  Text.headline("kernel assigns a private copy of a mapped scalar", Name,
                Mapping.Host);
  Text.Result.Device = Mapping.Device;
  Place &Assigned = Text.Result.Location =
      Text.Ctx.Program.locate(*Facts.Launched);
  Assigned.File = Facts.Assigned.File;
  Assigned.Line = Facts.Assigned.Line;
  Text.detail("{} is assigned {}", Name, phraseWithFunction(Assigned));
  Text.detail("launched on {} {}", Text.device(Mapping.Device),
              Text.at("launched", Facts.Launched));
  Text.detail("A scalar with no clause on the launch is firstprivate, even if "
              "it is mapped.");
  Text.detail("The copy {} fetched the unchanged {}.",
              Text.at("transferred", Facts.FetchedAt),
              Text.allocation(Mapping));
  Text.fix("add map(tofrom: {}) to the launch", Name);
  Text.Result.Doubt = "The program may mean the kernel to work on a copy.";
}

} // namespace ompxray
