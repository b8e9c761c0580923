#include "explain/Notices.h"

#include "explain/Describer.h"

#include <fmt/format.h>

namespace ompxray {

SkippedCheck explain(CheckContext &Ctx, const Skip &Skipped) {
  struct Row {
    Gap Kind;
    const char *Check, *Reason;
  };
  static constexpr std::array Rows{
#define OMPXRAY_SKIP(Enumerator, Kind, Check, Reason)                          \
  Row{Gap::Kind, Check, Reason},
#include "findings/Skips.def"
  };
  const auto &[Kind, Check, Reason] =
      Rows[static_cast<std::size_t>(Skipped.Reason)];
  const std::string Name = Skipped.DeviceNumber
                               ? Describer(Ctx).device(*Skipped.DeviceNumber)
                           : Skipped.Name.empty() ? "a nameless section"
                                                  : Skipped.Name;
  const auto Filled = [&](const char *Format) {
    return fmt::format(fmt::runtime(Format), fmt::arg("name", Name),
                       fmt::arg("detail", Skipped.Detail));
  };
  return {Filled(Check),
          Filled(Reason) +
              (Skipped.Where ? ", " + phraseOf(Skipped.Where->Recorded) : ""),
          Skipped.IsUnwanted ? Gap::Expected : Kind};
}

} // namespace ompxray
