#include "explain/EarlierReleases.h"

#include "explain/Wording.h"

namespace ompxray {

std::optional<FormerNames> formerNamesOf(const DiagnosticBuilder &Worded) {
  using enum FindingKind;
  const AnyFacts &Facts = Worded.Found.Facts;
  const Diagnostic &Now = Worded.Result;
  FormerNames Then{Now.Kind, Worded.AccessedAs.value_or(Now.Variable)};
  if (const auto *Foreign = std::get_if<ForeignAccess>(&Facts);
      Foreign && Foreign->Carrier && Foreign->Carrier->Kind == Now.Kind)
    Then.Kind =
        Foreign->Facts.isHostAddress() ? HostMemoryAccess : OutOfSection;
  else if (const auto *Overrun = std::get_if<SectionOverrun>(&Facts);
           Overrun && Overrun->Reached)
    Then.Kind = MapExtendsMapping;
  else if (std::holds_alternative<UnlinkedAccess>(Facts))
    Then = {OutOfSection, ""};
  else if (std::holds_alternative<ReadOnlyCopyBack>(Facts))
    Then = {FindingKind::KernelFault, ""};
  else if (std::holds_alternative<ompxray::OverwrittenResult>(Facts))
    Then = {FindingKind::StaleHostRead, Now.Variable};
  else if (const auto *Freed = std::get_if<MappedDataFreed>(&Facts);
           Freed && Freed->Mapping.Name)
    Then.Variable = Freed->Mapping.Name->Name;
  return Then.Kind == Now.Kind && (Then.Variable == Now.Variable ||
                                   Then.Variable == Now.variableInBinary())
             ? std::nullopt
             : std::optional(Then);
}

} // namespace ompxray
