// Turns changes to clauses and directives into the edits of a Fix. It is given
// OpenMP's words, and writes those of the file's model.
#pragma once

#include "offline/analysis/Anchors.h"
#include "offline/fixes/Fix.h"

namespace ompxray {

class FixBuilder {
public:
  /// Makes the edits ones for review. The first obstacle stays.
  void noteObstacle(Obstacle Why, bool Applies = true) {
    if (Applies && Result.Why == Obstacle::None)
      Result.Why = Why;
  }
  /// Leaves the fix without edits.
  void giveUp(Obstacle Why);

  void addClause(const SourceDirective &To, const std::string &Text);
  /// On a data directive, the item joins a map clause that has its type.
  void addItem(const SourceDirective &To, const std::string &Type,
               const std::string &Item);
  /// Gives the item another map type, another text, or both.
  void change(const SourceDirective &In, ClauseItem Old,
              const std::string &Type, const std::string &Text);
  void retype(const SourceDirective &In, ClauseItem Old,
              const std::string &Type) {
    change(In, Old, Type, Old.Item.Text);
  }
  void retypeAll(const SourceDirective &In, const Clause &Old,
                 const std::string &Type);
  /// A data directive goes with its last item.
  void removeItem(const SourceDirective &In, ClauseItem Old);
  void removeClause(const SourceDirective &In, const Clause &Old);
  /// Text is such as "taskwait". With a declaration, it gets a block that
  /// starts with that.
  void insertDirective(const Anchor &Where, const std::string &Text,
                       const std::string &Declaration = {});
  /// Makes the statement that begins at Start that of a directive.
  void wrap(const SourcePoint &Start, const std::string &Text);
  void removeDirective(const SourceDirective &Old);

  Fix finish() &&;

  Fix Result;

private:
  void edit(const SourcePoint &In, Span Part, std::string Text,
            bool ComesFirst = false);
  void step(FixStep::Action What, const SourcePoint &Where, std::string Text,
            std::string Old = {});
  void cutItem(const SourceDirective &In, ClauseItem Old);
  void insertLines(const SourcePoint &Beside, std::size_t LineStart, Side Of,
                   const std::vector<std::string> &Lines);

  bool IsPossible = true;
};

} // namespace ompxray
