// Words wasted transfers and allocations.
#include "explain/AllocationNames.h"
#include "explain/Wording.h"
#include "support/Text.h"

namespace ompxray {
namespace {

/// ompxray-report adds which loop that is.
std::string regionAdvice(const WastedWork &Facts) {
  return fmt::format("map it once, with {} around {}",
                     Vocabulary(&Facts.Where).dataRegion(),
                     remedy::MapAroundLoop::Loop);
}

struct WasteWords {
  const char *Title;
  std::string Seen, Advice;
};

WasteWords resetWords(const WastedWork &Facts) {
  const std::string Update = Vocabulary(&Facts.Where).update();
  if (Facts.Resets == Reset::IsNeeded)
    return {"the same data is allocated again and again",
            "Kernels read what is sent and then change it, so the copies are "
            "needed.",
            fmt::format("{}; send it anew each time, with {}",
                        regionAdvice(Facts), Update)};
  return {
      "the same data is allocated and sent again and again",
      "The time includes the copies. They undo what kernels wrote, and only "
      "a rebuild can tell whether kernels rely on that.",
      fmt::format("{}; unless it is scratch space, send it anew with {}, "
                  "which saves less",
                  regionAdvice(Facts), Update)};
}

/// By its first and last elements, where the array's bounds are known.
std::string touchedPartOf(const WastedWork &Facts) {
  const std::uint64_t First = Facts.Touched.Begin,
                      Last = Facts.Touched.end() - 1;
  const auto Element = [&Facts](std::uint64_t InData) {
    auto Offset =
        static_cast<std::int64_t>(Facts.Data.Begin + InData - Facts.HostBase);
    return subscriptsOf(*Facts.Bounds, Offset);
  };
  if (Facts.Bounds && Facts.Name && Element(First) && Element(Last))
    return fmt::format("{0}{1} to {0}{2}", Facts.Name->Parts.Base,
                       Element(First).value_or(""), Element(Last).value_or(""));
  return fmt::format("bytes {} to {} of {}", First, Last, Facts.Data.Size);
}

WasteWords wordsFor(const WastedWork &Facts) {
  const bool IsUpdate = Facts.Where.Kind == Operation::Update ||
                        Facts.Where.Kind == Operation::ApiCall;
  const bool IsAlways = Facts.WastedCopies == Facts.Copies;
  const std::string Some = IsAlways && Facts.Copies == 1
                               ? "its one copy"
                               : fmt::format("{} of its {} copies",
                                             Facts.WastedCopies, Facts.Copies);
  switch (Facts.Reason) {
  case WasteReason::DeviceHeldIt:
    return {"the device holds these bytes already",
            "That was so for " + Some + " to the device.",
            IsAlways
                ? "drop this copy to the device"
                : "copy it to the device only after the host has changed it"};
  case WasteReason::HostHeldIt:
    return {"the host holds these bytes already",
            "That was so for " + Some + " from the device.",
            !IsAlways && !IsUpdate ? regionAdvice(Facts)
            : !IsAlways ? "copy it back only after a kernel has changed it"
            : IsUpdate  ? "drop this copy from the device"
                        : "no kernel changes it, so do not copy it back"};
  case WasteReason::RoundTrip:
    return {"data makes a round trip",
            "It was copied back, and then sent again as it was. Both ways "
            "count, unless the "
            "host was seen to read it.",
            IsUpdate ? "leave it on the device: drop both copies"
                     : regionAdvice(Facts)};
  case WasteReason::SentAgain:
    return {"unchanged data is mapped and sent again",
            "Neither side had changed it before " + Some + " to the device.",
            regionAdvice(Facts)};
  case WasteReason::ReplacedBeforeKernel:
    return {"a copy is replaced before any kernel runs",
            "That was so for " + Some + " to the device.",
            IsUpdate ? "copy it only once before each kernel"
                     : "map it with alloc here"};
  case WasteReason::UnreadOnDevice:
    return {"no kernel reads a copy",
            "That was so for " + Some + " to the device.",
            !IsAlways  ? "copy it only when a kernel will read it"
            : IsUpdate ? "drop this copy to the device"
                       : "do not copy it to the device here"};
  case WasteReason::OnlyWritten:
    return {"kernels overwrite a copy without reading it",
            "That was so for " + Some + " to the device.",
            !IsAlways  ? "copy it only when a kernel will read it"
            : IsUpdate ? "drop this copy to the device"
                       : "map it with from in place of tofrom, or with alloc "
                         "in place of to"};
  case WasteReason::UnreadOnHost:
    return {"the host does not read a copy",
            "That was so for " + Some + " from the device.",
            IsAlways ? "do not copy it back"
            : IsUpdate
                ? "copy it back only when the host will read it"
                : regionAdvice(Facts) +
                      "; fetch it with an update when the host needs it"};
  case WasteReason::Reallocated:
    if (Facts.Resets != Reset::None)
      return resetWords(Facts);
    return {"the same data is allocated again and again",
            {},
            Facts.IsBlock ? "allocate the block once, and use it again"
                          : regionAdvice(Facts)};
  case WasteReason::Untouched:
    return {"no kernel touches a mapping", {}, "do not map it"};
  case WasteReason::PartlyTouched:
    break;
  }
  const std::string Part = touchedPartOf(Facts);
  return {"kernels touch a small part of a section",
          "The last time, they stayed within " + Part + ".",
          "map only the part that kernels use: " + Part};
}

} // namespace

void describe(DiagnosticBuilder &Out, const WastedWork &Facts) {
  const auto Given = Out.Ctx.Names.around(Facts.Data.Begin);
  const Variable *Name = Given ? Given->Name : Facts.Name;
  auto [Title, Seen, Advice] = wordsFor(Facts);
  Out.headline(Title, Name ? Name->Name : "", Facts.Data.Begin);
  Out.detail("{} wastes {} and {} in {}",
             Name            ? Name->Name
             : Facts.IsBlock ? "a block"
                             : "unnamed data",
             sizeText(Facts.Wasted.Bytes), timeText(Facts.Wasted.Seconds),
             Facts.Reason == WasteReason::Reallocated ||
                     Facts.Reason == WasteReason::Untouched
                 ? countOf(Facts.Wasted.Count, "allocation")
                 : countOf(Facts.Wasted.Count, "copy", "copies"));
  Out.locate(Facts.Where, Facts.DeviceNumber);
  Out.detail(std::move(Seen));
  Out.detail("This holds for this run's input only.");
  Out.Result.Fix = std::move(Advice);
  Out.Result.Wasted = Facts.Wasted;
  for (const WasteShare &Part : Facts.Shares) {
    auto [Own, Allocated] = nameOfAllocation(Out.Ctx, Part.Of);
    Out.Result.Shares.push_back(
        {Part.Index, Given && Facts.Shares.size() == 1 ? Name->Name : Own,
         std::move(Allocated), linesThatUse(Out.Ctx, Part.Of), Part.Wasted});
  }
}

} // namespace ompxray
