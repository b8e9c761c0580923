// Words the findings about the arguments of OpenMP's device memory routines.
#include "explain/Wording.h"
#include "support/Text.h"

namespace ompxray {
namespace {

std::pair<const char *, const char *>
titleAndFixOf(const BadRoutineArgument &Facts) {
  constexpr const char *Direction = "the order is destination, then source, "
                                    "for pointers, offsets and devices alike";
  switch (Facts.Mistake) {
  case RoutineMistake::CopyOfForeignMemory:
    return {"omp_target_memcpy is given no memory of that device",
            Facts.Pointer.Kind == PointerKind::Freed
                ? "copy before the memory is freed"
                : Direction};
  case RoutineMistake::CopyOfDeviceMemoryAsHosts:
    return {"omp_target_memcpy is given device memory as the host's",
            Direction};
  case RoutineMistake::CopyOverrun:
    return {"omp_target_memcpy runs outside its object",
            "correct the length or the offset; both count bytes"};
  case RoutineMistake::DoubleFree:
    return {"omp_target_free is given freed memory",
            "free each block once, and set its pointer to null"};
  case RoutineMistake::FreeOfNoBlock:
    return {"omp_target_free is given no block of omp_target_alloc",
            "pass the very address that omp_target_alloc returned; release "
            "other memory the way it was obtained"};
  case RoutineMistake::FreeOnOtherDevice:
    break;
  }
  return {"omp_target_free is given a block of another device",
          "pass the device number that omp_target_alloc was given"};
}

} // namespace

void describe(DiagnosticBuilder &Text, const BadRoutineArgument &Facts) {
  const auto [Title, Fix] = titleAndFixOf(Facts);
  Text.headline(Title, Facts.Parameter, Facts.Pointer.Value);
  Text.detail("{} = {:#x}", Facts.Parameter, Facts.Pointer.Value);
  Text.locate(Facts.Where, Facts.DeviceNumber);
  Text.detail("It is {}.", Text.address(Facts.Pointer));
  if (Facts.Excess)
    Text.detail("The copy ends {} past the end of that.",
                countOf(Facts.Excess, "byte"));
  Text.Result.Fix = Fix;
}

} // namespace ompxray
