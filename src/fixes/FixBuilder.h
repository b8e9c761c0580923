// Turns changes to clauses and directives into the edits of a Fix.
#pragma once

#include "fixes/Fix.h"
#include "fixes/Spot.h"

namespace ompxray {

/// A directive of the run, as it stands in the source.
struct SourceDirective : Directive {
  Spot At;

  /// Its one item on Base; empty if it has none, or several.
  std::optional<ClauseItem> itemOn(std::string_view Base) const {
    const std::vector<ClauseItem> All = itemsOn(Base);
    return All.size() == 1 ? std::optional(All[0]) : std::nullopt;
  }
};

/// Whatever keeps one of its functions from doing its work becomes the fix's
/// obstacle, and the first one stays.
class FixBuilder {
public:
  FixBuilder(CheckContext &Ctx, std::span<const Place> Stack)
      : Ctx(Ctx), Stack(Stack) {}

  /// Where may be null.
  std::optional<SourceDirective> directiveAt(const Site *Where);
  /// The item that made or names Mapping.
  std::optional<ClauseItem> itemOf(const SourceDirective &In,
                                   const Allocation &Mapping);
  /// Those places of the stack that have an outline. Code is an address in
  /// their binary.
  std::vector<Spot> outlinedStack(Address Code);

  void doubt(Obstacle Why, bool Applies = true) {
    if (Applies && Result.Why == Obstacle::None)
      Result.Why = Why;
  }

  void addClause(const SourceDirective &To, const std::string &Text);
  /// Gives the item another map type, another text, or both.
  void change(const SourceDirective &In, ClauseItem Old,
              const std::string &Type, const std::string &Text);
  void retype(const SourceDirective &In, ClauseItem Old,
              const std::string &Type) {
    change(In, Old, Type, Old.Item.Text);
  }
  void removeItem(const SourceDirective &In, ClauseItem Old);
  /// Text is such as "taskwait". In is any spot of the anchor's function.
  void insertDirective(const Spot &In, FunctionOutline::Anchor Where,
                       const std::string &Text);
  void removeDirective(const SourceDirective &Old);

  CheckContext &Ctx;
  Fix Result;

private:
  void edit(const Spot &In, Span Part, std::string Text);
  void step(FixStep::Action What, const Spot &Where, std::string Text,
            std::string Old = {});

  std::span<const Place> Stack;
};

// The plans for each struct of facts that an edit can mend.
void plan(FixBuilder &Edits, const UnusablePointer &Facts);
void plan(FixBuilder &Edits, const ForeignAccess &Facts);

void plan(FixBuilder &Edits, const SectionOverrun &Facts);
void plan(FixBuilder &Edits, const MappingExtended &Facts);
void plan(FixBuilder &Edits, const SectionNotMapped &Facts);
void plan(FixBuilder &Edits, const OutOfSectionAccess &Facts);

void plan(FixBuilder &Edits, const UninitializedDeviceRead &Facts);
void plan(FixBuilder &Edits, const StaleDeviceRead &Facts);
void plan(FixBuilder &Edits, const UninitializedHostRead &Facts);
void plan(FixBuilder &Edits, const StaleHostRead &Facts);
void plan(FixBuilder &Edits, const EarlyHostRead &Facts);
void plan(FixBuilder &Edits, const OverwrittenResult &Facts);
void plan(FixBuilder &Edits, const LostPrivateWrite &Facts);

void plan(FixBuilder &Edits, const MappedDataFreed &Facts);
void plan(FixBuilder &Edits, const MappedLocalReturned &Facts);
void plan(FixBuilder &Edits, const WastedWork &Facts);

/// "target update from(a[0:n]) device(d)", for Mapping as it must be written at
/// To. Start is "target update from(", or any other text before the item.
std::optional<std::string> directiveFor(FixBuilder &Edits,
                                        const Allocation &Mapping,
                                        const Spot &To, std::string_view Start);
/// Makes an exit directive copy its item back.
void copyBackAtExit(FixBuilder &Edits, const SourceDirective &Exit,
                    ClauseItem Item);

} // namespace ompxray
