// Words the findings about mappings that outlive their host data or the
// program, and about requests that outlive their device memory.
#include "explain/Elements.h"
#include "explain/Wording.h"
#include "source/SourceFile.h"
#include "source/WrittenNames.h"
#include "support/Text.h"

namespace ompxray {
namespace {

constexpr const char *Consequence = "The device copy stays, and whatever comes "
                                    "to lie at that address will inherit it.";

void headline(DiagnosticBuilder &Out, std::string Title,
              const Allocation &Mapping) {
  Out.headline(std::move(Title), Out.itemOf(Mapping), Mapping.Host);
}

/// The name that the program gave, or the variable that got the block, or else
/// Unnamed.
ElementName nameOfBlock(DiagnosticBuilder &Out, const Allocation &Block,
                        const char *Unnamed) {
  if (const Variable *Given = Out.Ctx.Names.of(Block))
    return {Given->Name};
  const Place Allocated =
      Block.CreatedAt ? Out.Ctx.Program.locate(*Block.CreatedAt) : Place{};
  const std::string Written =
      assigneeIn(sourceLinesFrom(Allocated, 1), "omp_target_alloc");
  return {.Path = Written.empty() ? Unnamed : Written,
          .InBinary = {{Unnamed, Allocated, true}}};
}

} // namespace

void describe(DiagnosticBuilder &Out, const MappedDataFreed &Facts) {
  const auto &[Mapping, Where, Deallocator] = Facts;
  const Vocabulary Language(Mapping.CreatedAt);
  headline(Out, "host memory is freed while it is mapped", Mapping);
  Out.detail("{}, loses its host data to {} {}", Out.allocation(Mapping),
             Language.IsFortran && Deallocator == "free" ? "a deallocation"
                                                         : Deallocator,
             Out.at("freed", &Where));
  Out.locate(Where, Mapping.Device);
  Out.detail(Consequence);
  Out.detail(Out.downgradeReason());
  Out.Result.Doubt = "That is harmless if nothing is mapped at this address "
                     "later, as at the end of a program.";
  Out.Result.Fix =
      Mapping.From == Origin::Association
          ? "call omp_target_disassociate_ptr first"
          : fmt::format("unmap it first, with {}{}; map it again after {}",
                        Language.exitData(),
                        Mapping.Name && !Out.isFromAllocator(Mapping)
                            ? " " + deleteClause(Out.itemOf(Mapping))
                            : "",
                        Language.IsFortran ? "an assignment that reallocates it"
                                           : "a realloc or a vector's growth");
}

void describe(DiagnosticBuilder &Out, const MappedLocalReturned &Facts) {
  const auto &[Mapping, Frame] = Facts;
  headline(Out, "a function returned while its local variable was mapped",
           Mapping);
  const std::string Function = Out.Ctx.Program.functionOf(Frame);
  Out.Result.Device = Mapping.Device;
  Out.Result.Location = Out.Ctx.Program.locate(*Mapping.CreatedAt);
  Out.detail("{}, was on the stack{}", Out.allocation(Mapping),
             Function.empty() ? "" : " of " + Function);
  Out.detail("for {}", Out.device(Mapping.Device));
  Out.detail(Consequence);
  const Vocabulary Language(Mapping.CreatedAt);
  Out.fix("unmap it before the function returns, with {}{}, or use {} around "
          "its uses",
          Language.exitData(),
          Mapping.Name ? " " + deleteClause(Mapping.Name->Name) : "",
          Language.dataRegion());
}

void describe(DiagnosticBuilder &Out, const FreedPointerRestored &Facts) {
  const std::string Name = Facts.Name ? Facts.Name->Parts.Base : "a member";
  Out.headline(Facts.IsKeptByRuntime
                   ? "the runtime restores an old pointer"
                   : "a copy back restores a pointer that was freed",
               Facts.Name ? Name : "", Facts.Restored);
  Out.detail("{} was {:#x}, and is now {:#x} again", Name, Facts.Replaced,
             Facts.Restored);
  Out.locate(Facts.Where, Facts.DeviceNumber);
  if (Facts.IsKeptByRuntime) {
    Out.detail("libomptarget has kept the pointer that was attached there {}, "
               "and has taken this one for it.",
               Out.at("mapped", Facts.AttachedAt));
    return Out.fix(
        "copy the pointer into a plain variable, and map and use that");
  }
  Out.detail("It was attached {}. After each copy from its struct, the "
             "runtime gives it the value that it had then.",
             Out.at("mapped", Facts.AttachedAt));
  Out.fix("map the data of {} again after changing the pointer, which "
          "attaches it anew",
          Name);
}

void describe(DiagnosticBuilder &Out, const RequestOutlivedMemory &Facts) {
  const auto &[Memory, ReleasedAt, Made, Use] = Facts;
  const char *Released = Memory.isBlock() ? "freed" : "unmapped";
  Out.headline(fmt::format("device memory is {} while an MPI request needs it",
                           Released),
               Memory.isBlock() ? nameOfBlock(Out, Memory, "")
                                : ElementName{variableOf(Memory)},
               Memory.Target);
  Out.detail("{}, is {} {}", Out.allocation(Memory), Released,
             Out.at(Released, ReleasedAt));
  const Site &Created = Out.Ctx.siteOf(Made.Code);
  Out.locate(Use          ? Out.Ctx.siteOf(Use->Code)
             : ReleasedAt ? *ReleasedAt
                          : Created,
             Memory.Device);
  Out.detail("{} was given its device address {}.", Made.Routine,
             Out.at("requested", &Created));
  if (Use) {
    Out.detail("{} goes on with that request, so MPI uses whatever is there "
               "now.",
               Use->Routine);
  } else {
    Out.detail("That request is pending, so MPI may use whatever comes to lie "
               "there.");
    Out.Result.Doubt = "Code that was not rebuilt may have completed it.";
  }
  if (Use && Use->Routine.starts_with("MPI_Start"))
    Out.fix("keep the memory until MPI_Request_free, or make the request "
            "again with the new address");
  else
    Out.fix("complete the request, as with MPI_Wait, before the memory is {}",
            Released);
}

void describe(DiagnosticBuilder &Out, const LeakedMappings &Facts) {
  const auto &[First, Count, Bytes] = Facts;
  if (First.isBlock()) {
    Out.headline("device memory is still allocated at exit",
                 nameOfBlock(Out, First, "omp_target_alloc"), First.Target);
    Out.detail("{}, {} in all, allocated {}", countOf(Count, "block"),
               countOf(Bytes, "byte"), Out.at("allocated", First.CreatedAt));
    Out.locate(*First.CreatedAt, First.Device);
    return Out.fix("match each omp_target_alloc with an omp_target_free");
  }
  headline(Out, "data is still mapped at exit", First);
  Out.detail("{} of {}, {} in all, made {}", countOf(Count, "mapping"),
             First.Name ? First.Name->Name : "unnamed data",
             countOf(Bytes, "byte"), Out.at("mapped", First.CreatedAt));
  Out.locate(*First.CreatedAt, First.Device);
  Out.listHistory(First);
  const Vocabulary Language(First.CreatedAt);
  Out.fix("match each {} with a {}, under the same conditions",
          Language.enterData(), Language.exitData());
}

} // namespace ompxray
