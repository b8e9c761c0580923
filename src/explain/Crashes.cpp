// Words the findings about a crash inside a kernel or the offload runtime.
#include "explain/Crashes.h"

#include "checks/DeviceSymbols.h"
#include "explain/Elements.h"
#include "explain/Explain.h"
#include "explain/Wording.h"
#include "symbols/KernelNames.h"

#include <csignal>

namespace ompxray {
namespace {

const char *fatalSignalName(int Signal) {
  switch (Signal) {
  case SIGSEGV:
    return "SIGSEGV";
  case SIGBUS:
    return "SIGBUS";
  case SIGILL:
    return "SIGILL";
  case SIGTRAP:
    return "SIGTRAP";
  case SIGFPE:
    return "SIGFPE";
  default:
    return "SIGABRT";
  }
}

const char *titleOf(const KernelFault &Facts) {
  if (!Facts.KernelStarted)
    return Facts.Signal == SIGABRT ? "the offload runtime aborted"
                                   : "the offload runtime crashed";
  if (Facts.Deferred)
    return "the runtime aborted after a nowait kernel";
  if (Facts.Signal == SIGABRT && !Facts.L.On.IsCpu)
    return "the runtime aborted while a kernel ran";
  return "the program crashed while a kernel ran";
}

void describeSignal(DiagnosticBuilder &Out, const KernelFault &Facts) {
  const Launch &L = Facts.L;
  const std::string Region = describeDeviceFunction(
      L.Where->Kernel, Out.Ctx.Program.locate(*L.Where).File);
  Out.detail("{}{} in {}", fatalSignalName(Facts.Signal),
             Facts.Signal == SIGSEGV || Facts.Signal == SIGBUS
                 ? fmt::format(" at address {:#x}", Facts.Accessed)
                 : "",
             !L.isKernel()    ? "a data directive or routine"
             : Region.empty() ? "a target region"
                              : "the " + Region);
  if (Facts.Code && Facts.KernelStarted && L.On.IsCpu)
    if (const auto Faulted = findDeviceSymbol(
            Out.Ctx, Facts.Code, L.DeviceNumber, SymbolSearch::Everything))
      Out.detail("The instruction is {}in {}.",
                 Faulted->Where.File.empty()
                     ? ""
                     : Out.at("faulted", Faulted->Where) + ", ",
                 readableNameOf(*Faulted));
}

} // namespace

Diagnostic crashInBrief(int Signal, const Place &LatestLaunch) {
  return {
      .Kind = FindingKind::KernelFault,
      .Level = Severity::Error,
      .Title = "the program crashed, and its memory is damaged",
      .Location = LatestLaunch,
      .Details = {fmt::format("{}; the latest kernel was launched {}",
                              fatalSignalName(Signal), phraseOf(LatestLaunch)),
                  "ompxray could not read its own records. On the CPU "
                  "device, they share the heap with mapped data."},
      .Fix = "look for an index past a section, in that kernel or an "
             "earlier one; a rebuild with ompxray-cc finds it"};
}

void describe(DiagnosticBuilder &Out, const KernelFault &Facts) {
  const Launch &L = Facts.L;
  Out.headline(titleOf(Facts), "", Facts.Accessed);
  describeSignal(Out, Facts);
  Out.locate(*L.Where, L.DeviceNumber);
  if (const LeagueSize Asked = L.Asked.orElse(L.Got);
      Facts.KernelStarted && L.isShort())
    Out.detail("It asked for {} of {}, and got {} of {}. If it counts on them "
               "all, rebuild it with ompxray-cc.",
               countOf(Asked.Teams, "team"), countOf(Asked.Threads, "thread"),
               countOf(L.Got.Teams, "team"), countOf(L.Got.Threads, "thread"));
  if (!Facts.BadPointers.empty()) {
    Out.detail("Suspect pointers, likeliest first:");
    for (const BadPointer &Pointer : Facts.BadPointers)
      Out.detail("  {}: {} = {:#x} is {} [{}]", nameOf(Pointer.level()),
                 Pointer.path(L), Pointer.Facts.Value,
                 Out.address(Pointer.Facts), nameOf(Pointer.Kind));
    Out.Result.Variable = Facts.BadPointers[0].path(L);
    Out.Result.Fix = explain(Out.Ctx, findingFor(L, Facts.BadPointers[0])).Fix;
  } else if (!Facts.KernelStarted && L.Where->IsFortran &&
             Facts.Signal == SIGSEGV && !couldBeAddress(Facts.Accessed)) {
    Out.detail("No kernel had started. The runtime was copying an array that "
               "has no address.");
    Out.detail("flang asks for that if an optional array of explicit shape is "
               "absent.");
    Out.fix("give an optional array an assumed shape, or launch only if it is "
            "present");
  } else if (!Facts.KernelStarted) {
    Out.detail("No kernel had started.");
    Out.fix("see the runtime's own message above{}",
            L.On.IsCpu ? "; if it is of a damaged heap, or there is none, "
                         "look for an index past a section in an earlier "
                         "kernel"
                       : "");
  } else {
    Out.detail("None of its pointers was suspect.");
    for (const Argument &Item : L.Arguments)
      if (isPointer(Item.PassedAs) && !Item.Value)
        Out.detail("{} was null, {}.", pathOf(L, Item), phraseOf(Item));
    // On a GPU, the runtime aborts for every fault.
    if (Facts.Signal == SIGABRT && L.On.IsCpu)
      Out.fix("see the message above; if it is of a damaged heap, look for "
              "an index past a section");
    else if (Facts.LinkVariable.empty())
      Out.fix("look for a null pointer, or an index past a section");
    else
      Out.fix(LinkVariableFix, Facts.LinkVariable);
  }
}

void describe(DiagnosticBuilder &Out, const ReadOnlyCopyBack &Facts) {
  const auto &[Where, Source, Destination, IsImplicit] = Facts;
  Out.headline("a copy back writes to read-only memory",
               Source.Name ? Source.Name->Name : "", Destination);
  Out.detail("{}, is copied back to {:#x}", Out.allocation(Source),
             Destination);
  Out.locate(Where, Source.Device);
  Out.detail(
      "The host's copy cannot be written, as is usual for {}.",
      Where.IsFortran
          ? "a parameter or a literal, also one that is passed as an argument"
          : "const data");
  if (Where.IsOfGcc)
    Out.detail("GCC copies back even what has no clause, and crashes on a GPU. "
               "On the CPU device, ompxray leaves the copy out.");
  if (IsImplicit)
    Out.detail("It has no clause, and so is mapped tofrom.");
  if (Source.isBlock())
    Out.fix("copy to memory that can be written");
  else
    Out.fix("{} map(to: {})",
            IsImplicit      ? "add"
            : Where.IsOfGcc ? "give it"
                            : "use",
            clauseNameOf(Source));
}

void describe(DiagnosticBuilder &Out, const UnmappedLinkVariable &Facts) {
  Out.headline("kernel faulted while a link variable was not mapped",
               std::string(Facts.Name), Facts.Host);
  Out.detail("{} is declare target link, and not mapped", Facts.Name);
  Out.locate(*Facts.L.Where, Facts.L.DeviceNumber);
  Out.detail(LinkVariableRule);
  Out.fix(LinkVariableFix, Facts.Name);
}

} // namespace ompxray
