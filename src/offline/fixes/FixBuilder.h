// Turns changes to clauses and directives into the edits of a Fix.
#pragma once

#include "offline/fixes/ProgramSources.h"

namespace ompxray {

/// Whatever keeps one of the builder's functions from doing its work becomes
/// the fix's obstacle, and the first one stays.
class FixBuilder {
public:
  FixBuilder(ProgramSources &Sources, const Remedy &Facts)
      : Sources(Sources), Facts(Facts) {}

  /// Sets no obstacle.
  std::optional<SourcePoint> pointAt(const Place &Where);
  /// Where may be empty.
  std::optional<SourceDirective> directiveAt(const Place &Where);
  /// The item that made or names the mapping.
  std::optional<ClauseItem> itemOf(const SourceDirective &In,
                                   const remedy::Mapping &Mapping);
  /// The places of Remedy::Stack that have an outline.
  std::vector<SourcePoint> outlinedStack();
  const std::vector<Place> &stack() const { return Facts.Stack; }

  void noteObstacle(Obstacle Why, bool Applies = true) {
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
  /// Text is such as "taskwait". In is any point of the anchor's function.
  void insertDirective(const SourcePoint &In, FunctionOutline::Anchor Where,
                       const std::string &Text);
  void removeDirective(const SourceDirective &Old);

  Fix Result;

private:
  /// Null, with an obstacle, if the file has no outline.
  std::shared_ptr<const OutlinedFile> open(const Place &Where);
  void edit(const SourcePoint &In, Span Part, std::string Text);
  void step(FixStep::Action What, const SourcePoint &Where, std::string Text,
            std::string Old = {});

  ProgramSources &Sources;
  const Remedy &Facts;
};

} // namespace ompxray
