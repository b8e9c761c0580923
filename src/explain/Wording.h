// The wording of each struct of facts, and the builder that it writes to.
#pragma once

#include "explain/Describer.h"
#include "explain/Elements.h"
#include "explain/Vocabulary.h"

#include <fmt/format.h>

namespace ompxray {

class DiagnosticBuilder : public Describer {
public:
  DiagnosticBuilder(CheckContext &Ctx, const Finding &Found)
      : Describer(Ctx), Found(Found) {}

  void headline(std::string Title, std::string Variable, Address Value);
  void headline(std::string Title, const ElementName &Element, Address Value);
  /// Adds a line, unless it is empty.
  void detail(std::string Line);
  template <class First, class... Rest>
  void detail(fmt::format_string<First, Rest...> Format, First &&Value,
              Rest &&...Values) {
    detail(fmt::format(Format, std::forward<First>(Value),
                       std::forward<Rest>(Values)...));
  }
  template <class... Parts>
  void fix(fmt::format_string<Parts...> Format, Parts &&...Values) {
    Result.Fix = fmt::format(Format, std::forward<Parts>(Values)...);
  }
  /// Adds a line for each thing that has happened to the mapping.
  void listHistory(const Allocation &Mapping);
  /// Sets the location, caller and device, and adds the lines that say where
  /// the construct ran.
  void locate(const Site &Where, int DeviceNumber);

  /// The sentence of the rule that downgraded the finding; empty if none did.
  const char *downgradeReason() const;
  /// "target update from(a[0:n])". The item is left to a phrase if it was
  /// written in another function than Where, since its names may not hold
  /// there.
  std::string updateOf(const Allocation &Mapping, const char *Direction,
                       const Place &Where);
  /// If flang copies an argument at Code, says so, and makes that the fix.
  void blameTemporaryAt(Address Code);

  const Finding &Found;
  Diagnostic Result;
  /// The name of what was accessed, if Result has another: by its map clause
  /// alone, or that of the data to which an unset value had travelled.
  std::optional<std::string> AccessedAs;
};

void describe(DiagnosticBuilder &Out, const UnusablePointer &Facts);
void describe(DiagnosticBuilder &Out, const SectionOverrun &Facts);
void describe(DiagnosticBuilder &Out, const MappingExtended &Facts);
void describe(DiagnosticBuilder &Out, const SectionNotMapped &Facts);
void describe(DiagnosticBuilder &Out, const DanglingMappingReused &Facts);
void describe(DiagnosticBuilder &Out, const FreedDataMapped &Facts);
void describe(DiagnosticBuilder &Out, const TaskOutlivedStorage &Facts);
void describe(DiagnosticBuilder &Out, const BadRoutineArgument &Facts);
void describe(DiagnosticBuilder &Out, const MappedDataFreed &Facts);
void describe(DiagnosticBuilder &Out, const MappedLocalReturned &Facts);
void describe(DiagnosticBuilder &Out, const LeakedMappings &Facts);
void describe(DiagnosticBuilder &Out, const KernelFault &Facts);
void describe(DiagnosticBuilder &Out, const UnmappedLinkVariable &Facts);
void describe(DiagnosticBuilder &Out, const ReadOnlyCopyBack &Facts);
void describe(DiagnosticBuilder &Out, const ForeignAccess &Facts);
void describe(DiagnosticBuilder &Out, const NullAccess &Facts);
void describe(DiagnosticBuilder &Out, const UnlinkedAccess &Facts);
void describe(DiagnosticBuilder &Out, const OutOfSectionAccess &Facts);
void describe(DiagnosticBuilder &Out, const SharedObjectAccess &Facts);
void describe(DiagnosticBuilder &Out, const UninitializedDeviceRead &Facts);
void describe(DiagnosticBuilder &Out, const UnsetVariableRead &Facts);
void describe(DiagnosticBuilder &Out, const StaleDeviceRead &Facts);
void describe(DiagnosticBuilder &Out, const UninitializedHostRead &Facts);
void describe(DiagnosticBuilder &Out, const StaleHostRead &Facts);
void describe(DiagnosticBuilder &Out, const EarlyHostRead &Facts);
void describe(DiagnosticBuilder &Out, const LostPrivateWrite &Facts);

void describe(DiagnosticBuilder &Out, const OverwrittenResult &Facts);
void describe(DiagnosticBuilder &Out, const DeviceMemoryAccess &Facts);
void describe(DiagnosticBuilder &Out, const FreedBlockUsed &Facts);
void describe(DiagnosticBuilder &Out, const AssociatedBlockFreed &Facts);
void describe(DiagnosticBuilder &Out, const FreedPointerRestored &Facts);
void describe(DiagnosticBuilder &Out, const RequestOutlivedMemory &Facts);
void describe(DiagnosticBuilder &Out, const WastedWork &Facts);
void describe(DiagnosticBuilder &Out, const KernelRace &Facts);
void describe(DiagnosticBuilder &Out, const ConstructRace &Facts);
void describe(DiagnosticBuilder &Out, const DivergentBarrier &Facts);

/// Blames uninitialized data on where it came from.
void describeOrigin(DiagnosticBuilder &Out, const UnsetOrigin &Origin);

/// "captured by value", "used with no map clause", ...
std::string_view phraseOf(const Argument &Item);

inline constexpr const char *LinkVariableRule =
    "Such a variable is on the device only while it is mapped, and a use "
    "inside a called function does not map it.";
inline constexpr const char *LinkVariableFix =
    "add map({}) to the launch, or map it earlier";

} // namespace ompxray
