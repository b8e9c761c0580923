// The change to the source that mends a finding.
#pragma once

#include "findings/CheckContext.h"
#include "fixes/Edit.h"

namespace ompxray {

enum class Obstacle : std::uint8_t {
  None,
#define OMPXRAY_OBSTACLE(Enumerator, Sentence) Enumerator,
#include "fixes/Obstacles.def"
};

/// One change, as it is told to the user.
struct FixStep {
  enum class Action : std::uint8_t {
    AddClause,
    Replace,
    InsertBefore,
    InsertAfter,
    RemoveDirective,
  };

  Action What;
  Place Where;
  /// The clause, item or directive.
  std::string Text;
  /// What it replaces.
  std::string Old;
};

/// Its edits are exact if nothing stands in their way.
struct Fix {
  std::vector<FixStep> Steps;
  std::vector<Edit> Edits;
  Obstacle Why = Obstacle::None;
};

/// It has no steps where the mistake needs a change of design. Stack is the
/// finding's place, then its callers'.
Fix planFix(CheckContext &Ctx, const Finding &Found, std::string_view Variable,
            std::span<const Place> Stack);

/// What is known of the host array that a bad pointer leads to.
struct ArrayExtent {
  /// An expression for its number of elements from the pointer on, which holds
  /// at the launch or around it; may be empty.
  std::string Length;
  /// The loop of the kernel runs over all of it.
  bool IsLoopBound = false;
  /// From the pointer on; 0 if unknown.
  std::uint64_t Bytes = 0;
  /// Empty and 0 if unknown.
  std::string Element;
  std::uint64_t ElementSize = 0;
  bool HasPointers = false, IsConstant = false;
  std::optional<Place> Allocator;
};

/// Name is the pointer as it is written at Where, which is the launch or one of
/// its callers.
ArrayExtent extentOf(CheckContext &Ctx, const Launch &L,
                     const BadPointer &Pointer, const std::string &Name,
                     const Place &Where);

} // namespace ompxray
