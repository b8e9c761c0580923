// Words the findings about the arguments of OpenMP's device memory routines.
#include "explain/Wording.h"
#include "source/SourceFile.h"
#include "source/WrittenNames.h"
#include "support/Text.h"

namespace ompxray {
namespace {

std::pair<const char *, const char *>
titleAndFixOf(const BadRoutineArgument &Facts) {
  const std::string_view Routine = Facts.Routine;
  const char *Direction = Routine.starts_with("omp_target_memcpy")
                              ? "the order is destination, then source, for "
                                "pointers, offsets and devices alike"
                              : "compare the order of the arguments, and the "
                                "device number, with the allocation";
  switch (Facts.Mistake) {
  case RoutineMistake::CopyOfForeignMemory:
    return {"is given no memory of that device",
            Facts.Pointer.Kind == PointerKind::Freed
                ? "copy before the memory is freed"
                : Direction};
  case RoutineMistake::CopyOfDeviceMemoryAsHosts:
    return {"is given device memory as the host's", Direction};
  case RoutineMistake::CopyOverrun:
    return {"runs outside its object",
            Routine.starts_with("omp_target_memcpy_rect")
                ? "correct the volume, offsets or dimensions; all count "
                  "elements, not bytes"
                : "correct the length or the offset; both count bytes"};
  case RoutineMistake::DoubleFree:
    return {"is given freed memory",
            "free each block once, and set its pointer to null"};
  case RoutineMistake::FreeOfNoBlock:
    return {"is given no block of omp_target_alloc",
            "pass the very address that omp_target_alloc returned; release "
            "other memory the way it was obtained"};
  case RoutineMistake::FreeOnOtherDevice:
    break;
  }
  return {"is given a block of another device",
          "pass the device number that omp_target_alloc was given"};
}

} // namespace

void describe(DiagnosticBuilder &Out, const BadRoutineArgument &Facts) {
  const auto [Title, Fix] = titleAndFixOf(Facts);
  constexpr unsigned LinesOfCall = 6;
  const std::string Written = argumentIn(
      sourceLinesFrom(Out.Ctx.Program.locate(Facts.Where), LinesOfCall),
      Facts.Routine, Facts.Position);
  Out.headline(fmt::format("{} {}", Facts.Routine, Title),
               Written.empty() ? Facts.Parameter : Written,
               Facts.Pointer.Value);
  Out.Result.InBinary = {Facts.Parameter};
  Out.detail("{} = {:#x}{}", Facts.Parameter, Facts.Pointer.Value,
             Written.empty() ? "" : " (" + Written + ")");
  Out.locate(Facts.Where, Facts.DeviceNumber);
  Out.detail("It is {}.", Out.address(Facts.Pointer));
  if (Facts.Excess)
    Out.detail("The {} ends {} past the end of that.",
               std::string_view(Facts.Routine).starts_with("omp_target_memcpy")
                   ? "copy"
                   : "range",
               countOf(Facts.Excess, "byte"));
  Out.Result.Fix = Fix;
}

void describe(DiagnosticBuilder &Out, const AssociatedBlockFreed &Facts) {
  const auto &[Association, Where] = Facts;
  Out.headline("omp_target_free is given a block that is still associated", "",
               Association.Target);
  Out.Result.Variable = argumentIn(
      sourceLinesFrom(Out.Ctx.Program.locate(Where), 1), "omp_target_free", 0);
  Out.Result.InBinary = {"device_ptr"};
  Out.detail("{}, loses its block", Out.allocation(Association));
  Out.locate(Where, Association.Device);
  Out.detail("Until it is disassociated, a directive that names its host data "
             "uses freed memory.");
  Out.fix("call omp_target_disassociate_ptr first");
}

} // namespace ompxray
