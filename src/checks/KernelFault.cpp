#include "checks/KernelFault.h"

#include "checks/DeviceSymbols.h"
#include "checks/Narrator.h"
#include "checks/PointerAdvice.h"
#include "symbols/KernelNames.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fmt/format.h>

namespace ompxray {
namespace {

std::string titleOf(const Crash &What, const Launch &Within) {
  if (!What.KernelStarted)
    return What.Signal == SIGABRT ? "the offload runtime aborted"
                                  : "the offload runtime crashed";
  if (What.Deferred)
    return "the runtime aborted after a nowait kernel";
  if (What.Signal == SIGABRT && !Within.On.IsCpu)
    return "the runtime aborted while a kernel ran";
  return "the program crashed while a kernel ran";
}

/// Likeliest first: near the faulting address, then by severity.
std::vector<Suspect> ranked(std::span<const Suspect> Suspects,
                            Address Accessed) {
  std::vector<Suspect> Order(Suspects.begin(), Suspects.end());
  std::ranges::sort(Order, {}, [Accessed](const Suspect &Pointer) {
    constexpr Address Near = 1 << 20;
    return std::tuple(Accessed - Pointer.Facts.Value >= Near,
                      Pointer.Because == Excuse::WorksOnLlvm,
                      Pointer.Because != Excuse::None, Pointer.Index);
  });
  return Order;
}

} // namespace

Finding explainCrash(Evidence &Known, const Crash &What, const Launch &Within,
                     std::span<const Suspect> Suspects) {
  Narrator Words(Known);
  Finding Found{.Kind = FindingKind::KernelFault,
                .Level = Severity::Error,
                .Title = titleOf(What, Within),
                .Value = What.Accessed};
  std::string Signal = fmt::format("SIG{}", sigabbrev_np(What.Signal));
  if (What.Signal == SIGSEGV || What.Signal == SIGBUS)
    Signal += fmt::format(" at address {:#x}", What.Accessed);
  Found.Details.push_back(
      Within.isKernel()
          ? fmt::format("{} in the {}", Signal,
                        describeDeviceFunction(
                            Within.Where->Kernel,
                            Known.Program.locate(*Within.Where).File))
          : Signal + " in a data directive or routine");
  if (What.Code && What.KernelStarted && Within.On.IsCpu)
    if (const auto Faulted = findDeviceSymbol(
            Known, What.Code, Within.DeviceNumber, SymbolSearch::Everything))
      Found.Details.push_back(fmt::format("The instruction is {}, in {}.",
                                          Words.at("faulted", Faulted->Where),
                                          readableNameOf(*Faulted)));
  Words.locate(Found, *Within.Where, Within.DeviceNumber);

  if (Suspects.empty()) {
    Found.Details.emplace_back(What.KernelStarted
                                   ? "None of its pointers was suspect."
                                   : "No kernel had started.");
    for (const Argument &Item : Within.Arguments)
      if (What.KernelStarted && isPointer(Item.How) && !Item.Value)
        Found.Details.push_back(fmt::format(
            "{} was null, {}.", pathOf(Within, Item), phraseOf(Item)));
    Found.Fix = What.KernelStarted
                    ? "look for a null pointer, or an index past a section"
                    : "see the runtime's own message above";
    return Words.finish(std::move(Found));
  }
  Found.Details.emplace_back("Suspect pointers, likeliest first:");
  for (const Suspect &Pointer : ranked(Suspects, What.Accessed)) {
    const Finding Cause = explain(Known, Within, Pointer);
    Found.Details.push_back(fmt::format(
        "  {}: {} = {:#x} is {} [{}]", nameOf(Cause.Level), Cause.Variable,
        Cause.Value, Words.address(Pointer.Facts), nameOf(Cause.Kind)));
    if (Found.Fix.empty()) {
      Found.Variable = Cause.Variable;
      Found.Fix = Cause.Fix;
    }
  }
  return Words.finish(std::move(Found));
}

} // namespace ompxray
