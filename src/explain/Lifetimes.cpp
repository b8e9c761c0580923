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

void headline(DiagnosticBuilder &Text, std::string Title,
              const Allocation &Mapping) {
  Text.headline(std::move(Title), Mapping.Name ? Mapping.Name->Name : "",
                Mapping.Host);
}

/// The name that the program gave, or the variable that got the block, or else
/// Unnamed.
ElementName nameOfBlock(DiagnosticBuilder &Text, const Allocation &Block,
                        const char *Unnamed) {
  if (const Variable *Given = Text.Ctx.Names.of(Block))
    return {Given->Name};
  const Place Allocated =
      Block.CreatedAt ? Text.Ctx.Program.locate(*Block.CreatedAt) : Place{};
  const std::string Written =
      assigneeIn(sourceLinesFrom(Allocated, 1), "omp_target_alloc");
  return {.Path = Written.empty() ? Unnamed : Written,
          .InBinary = {{Unnamed, Allocated}}};
}

} // namespace

void describe(DiagnosticBuilder &Text, const MappedDataFreed &Facts) {
  const auto &[Mapping, Where, Deallocator] = Facts;
  const Vocabulary Language(Mapping.CreatedAt);
  headline(Text, "host memory is freed while it is mapped", Mapping);
  Text.detail("{}, loses its host data to {} {}", Text.allocation(Mapping),
              Language.IsFortran && Deallocator == "free" ? "a deallocation"
                                                          : Deallocator,
              Text.at("freed", &Where));
  Text.locate(Where, Mapping.Device);
  Text.detail(Consequence);
  Text.Result.Doubt = "That is harmless if nothing is mapped at this address "
                      "later, as at the end of a program.";
  Text.Result.Fix =
      Mapping.From == Origin::Association
          ? "call omp_target_disassociate_ptr first"
          : fmt::format("unmap it first, with {}{}; map it again after {}",
                        Language.exitData(),
                        Mapping.Name && !Text.isFromAllocator(Mapping)
                            ? " " + deleteClause(Mapping.Name->Name)
                            : "",
                        Language.IsFortran ? "an assignment that reallocates it"
                                           : "a realloc or a vector's growth");
}

void describe(DiagnosticBuilder &Text, const MappedLocalReturned &Facts) {
  const auto &[Mapping, Frame] = Facts;
  headline(Text, "a function returned while its local variable was mapped",
           Mapping);
  const std::string Function = Text.Ctx.Program.functionOf(Frame);
  Text.Result.Device = Mapping.Device;
  Text.Result.Location = Text.Ctx.Program.locate(*Mapping.CreatedAt);
  Text.detail("{}, was on the stack{}", Text.allocation(Mapping),
              Function.empty() ? "" : " of " + Function);
  Text.detail("for {}", Text.device(Mapping.Device));
  Text.detail(Consequence);
  const Vocabulary Language(Mapping.CreatedAt);
  Text.fix("unmap it before the function returns, with {}{}, or use {} around "
           "its uses",
           Language.exitData(),
           Mapping.Name ? " " + deleteClause(Mapping.Name->Name) : "",
           Language.dataRegion());
}

void describe(DiagnosticBuilder &Text, const FreedPointerRestored &Facts) {
  const std::string Name = Facts.Name ? Facts.Name->Parts.Base : "a member";
  Text.headline(Facts.IsKeptByRuntime
                    ? "the runtime restores an old pointer"
                    : "a copy back restores a pointer that was freed",
                Facts.Name ? Name : "", Facts.Restored);
  Text.detail("{} was {:#x}, and is now {:#x} again", Name, Facts.Replaced,
              Facts.Restored);
  Text.locate(Facts.Where, Facts.DeviceNumber);
  if (Facts.IsKeptByRuntime) {
    Text.detail("libomptarget has kept the pointer that was attached there {}, "
                "and has taken this one for it.",
                Text.at("mapped", Facts.AttachedAt));
    return Text.fix(
        "copy the pointer into a plain variable, and map and use that");
  }
  Text.detail("It was attached {}. After each copy from its struct, the "
              "runtime gives it the value that it had then.",
              Text.at("mapped", Facts.AttachedAt));
  Text.fix("map the data of {} again after changing the pointer, which "
           "attaches it anew",
           Name);
}

void describe(DiagnosticBuilder &Text, const RequestOutlivedMemory &Facts) {
  const auto &[Memory, ReleasedAt, Made, Use] = Facts;
  const char *Released = Memory.isBlock() ? "freed" : "unmapped";
  Text.headline(fmt::format("device memory is {} while an MPI request needs it",
                            Released),
                Memory.isBlock() ? nameOfBlock(Text, Memory, "")
                                 : ElementName{variableOf(Memory)},
                Memory.Target);
  Text.detail("{}, is {} {}", Text.allocation(Memory), Released,
              Text.at(Released, ReleasedAt));
  const Site &Created = Text.Ctx.siteOf(Made.Code);
  Text.locate(Use          ? Text.Ctx.siteOf(Use->Code)
              : ReleasedAt ? *ReleasedAt
                           : Created,
              Memory.Device);
  Text.detail("{} was given its device address {}.", Made.Routine,
              Text.at("requested", &Created));
  if (Use) {
    Text.detail("{} goes on with that request, so MPI uses whatever is there "
                "now.",
                Use->Routine);
  } else {
    Text.detail("That request is pending, so MPI may use whatever comes to lie "
                "there.");
    Text.Result.Doubt = "Code that was not rebuilt may have completed it.";
  }
  if (Use && Use->Routine.starts_with("MPI_Start"))
    Text.fix("keep the memory until MPI_Request_free, or make the request "
             "again with the new address");
  else
    Text.fix("complete the request, as with MPI_Wait, before the memory is {}",
             Released);
}

void describe(DiagnosticBuilder &Text, const LeakedMappings &Facts) {
  const auto &[First, Count, Bytes] = Facts;
  if (First.isBlock()) {
    Text.headline("device memory is still allocated at exit",
                  nameOfBlock(Text, First, "omp_target_alloc"), First.Target);
    Text.detail("{}, {} in all, allocated {}", countOf(Count, "block"),
                countOf(Bytes, "byte"), Text.at("allocated", First.CreatedAt));
    Text.locate(*First.CreatedAt, First.Device);
    return Text.fix("match each omp_target_alloc with an omp_target_free");
  }
  headline(Text, "data is still mapped at exit", First);
  Text.detail("{} of {}, {} in all, made {}", countOf(Count, "mapping"),
              First.Name ? First.Name->Name : "unnamed data",
              countOf(Bytes, "byte"), Text.at("mapped", First.CreatedAt));
  Text.locate(*First.CreatedAt, First.Device);
  Text.listHistory(First);
  const Vocabulary Language(First.CreatedAt);
  Text.fix("match each {} with a {}, under the same conditions",
           Language.enterData(), Language.exitData());
}

} // namespace ompxray
