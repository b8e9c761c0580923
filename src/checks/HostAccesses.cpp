#include "checks/HostAccesses.h"

#include "checks/Describer.h"
#include "checks/Elements.h"
#include "support/Hash.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

Diagnostic start(CheckContext &Ctx, Describer &Words, const HostRead &Read,
                 FindingKind Kind, std::string Title) {
  const Allocation &Mapping = Read.Mapping;
  ElementName Element{{}, fmt::format("{:#x}", Read.Bytes.Begin)};
  if (Mapping.hostRange().contains(Read.Bytes.Begin))
    Element = nameElement(
        Ctx, Mapping, {Mapping.translate(Read.Bytes.Begin), Read.Bytes.Size});
  const Place Where = Words.ownLineAt(Read.Code);
  return {.Kind = Kind,
          .Level = Kind == FindingKind::UninitializedRead ? Severity::Error
                                                          : Severity::Warning,
          .Title = std::move(Title),
          .Variable = Element.Path,
          .Value = Read.Bytes.Begin,
          .Device = Mapping.Device,
          .Location = Where,
          .Details = {fmt::format("the host reads {} {}", Element.Phrase,
                                  phraseWithFunction(Where))},
          .Cause = hashOf(Mapping.CreatedAt, Mapping.Host, Read.Cause)};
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

Diagnostic explainOverwrite(Describer &Words, Diagnostic Found,
                            const HostRead &Read) {
  if (*Read.OverwrittenWriter)
    Found.Details.push_back(fmt::format(
        "The host wrote to that section {}.",
        Words.at("written", Words.ownLineAt(*Read.OverwrittenWriter))));
  Found.Details.push_back(fmt::format(
      "The copy {} replaced its newer value with the unchanged one in {}.",
      Words.at("transferred", Read.Cause), Words.allocation(Read.Mapping)));
  Found.Fix = fmt::format("map {0} with to alone, or add target update to({0}) "
                          "after the host's change",
                          clauseNameOf(Read.Mapping));
  return Words.finish(std::move(Found));
}

} // namespace

Diagnostic explainUnsetHostRead(CheckContext &Ctx, const HostRead &Read) {
  Describer Words(Ctx);
  Diagnostic Found = start(Ctx, Words, Read, FindingKind::UninitializedRead,
                           "host uses uninitialized data from a device");
  Found.Details.push_back(fmt::format(
      "It was overwritten {} by a copy from {}.",
      Words.at("transferred", Read.Cause), Words.device(Found.Device)));
  Found.Details.push_back(fmt::format("Nothing had set this part of {}.",
                                      Words.allocation(Read.Mapping)));
  Found.Fix =
      Read.Mapping.isBlock()
          ? "copy back only what a kernel has written"
          : fmt::format("copy back only what a kernel writes, or map {} "
                        "with tofrom to keep the rest",
                        clauseNameOf(Read.Mapping));
  return Words.finish(std::move(Found));
}

Diagnostic explainStaleHostRead(CheckContext &Ctx, const HostRead &Read) {
  Describer Words(Ctx);
  Diagnostic Found = start(Ctx, Words, Read, FindingKind::StaleHostRead,
                           "host reads an old value");
  if (!Read.MayBeOverwritten)
    Found.Doubt = "The program may mean to use the old value, as it does when "
                  "it keeps its input or a snapshot.";
  if (Read.OverwrittenWriter)
    return explainOverwrite(Words, std::move(Found), Read);
  const Allocation Mapping = currentFormOf(Ctx, Read.Mapping);
  Found.Details.push_back(fmt::format(
      "A newer value {} only on {}, in {}.", Read.ReleasedAt ? "was" : "is",
      Words.device(Found.Device), Words.allocation(Mapping)));
  Found.Details.push_back(fmt::format("The kernel launched {} wrote to it.",
                                      Words.at("launched", Read.Cause)));
  if (Read.ReleasedAt)
    Found.Details.push_back(
        fmt::format("It was unmapped {} without a copy back.",
                    Words.at("unmapped", *Read.ReleasedAt)));
  if (std::string Past = Words.history(Mapping); !Past.empty())
    Found.Details.push_back(std::move(Past));
  if (Read.MayBeOverwritten) {
    Found.Level = Severity::Note;
    Found.Details.emplace_back("A library has had its address since, and may "
                               "have stored the same value anew.");
  }
  Found.Fix = fmt::format(
      fmt::runtime(Read.ReleasedAt
                       ? "map {} with from or tofrom where it is "
                         "unmapped"
                       : "add target update from({}) before the read"),
      clauseNameOf(Mapping));
  return Words.finish(std::move(Found));
}

Diagnostic explainEarlyRead(CheckContext &Ctx, const HostRead &Read) {
  Describer Words(Ctx);
  Diagnostic Found = start(Ctx, Words, Read, FindingKind::StaleHostRead,
                           "host reads a result before it has arrived");
  Found.Details.push_back(fmt::format(
      "The nowait construct {} had not finished, and has now changed the "
      "value.",
      Words.at(Read.Cause->Kind == Operation::Launch ? "launched"
                                                     : "transferred",
               Read.Cause)));
  Found.Details.push_back(
      fmt::format("It is in {}.", Words.allocation(Read.Mapping)));
  Found.Fix = "put a taskwait before the read, or drop nowait";
  return Words.finish(std::move(Found));
}

Diagnostic explainLostWrite(CheckContext &Ctx, const Allocation &Mapping,
                            const PrivateWrite &Write, const Site &FetchedAt) {
  Describer Words(Ctx);
  const std::string Name = clauseNameOf(Mapping);
  Place Assigned = Ctx.Program.locate(*Write.Launched);
  Assigned.File = Write.Assigned.File;
  Assigned.Line = Write.Assigned.Line;
  return Words.finish(
      {.Kind = FindingKind::LostFirstprivateWrite,
       .Level = Severity::Warning,
       .Title = "kernel assigns a private copy of a mapped scalar",
       .Variable = Name,
       .Value = Mapping.Host,
       .Device = Mapping.Device,
       .Location = Assigned,
       .Details =
           {fmt::format("{} is assigned {}", Name,
                        phraseWithFunction(Assigned)),
            fmt::format("launched on {} {}", Words.device(Mapping.Device),
                        Words.at("launched", Write.Launched)),
            "A scalar with no clause on the launch is firstprivate, even "
            "if it is mapped.",
            fmt::format("The copy {} fetched the unchanged {}.",
                        Words.at("transferred", &FetchedAt),
                        Words.allocation(Mapping))},
       .Fix = fmt::format("add map(tofrom: {}) to the launch", Name),
       .Doubt = "The program may mean the kernel to work on a copy."});
}

} // namespace ompxray
