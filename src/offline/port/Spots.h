// The places in an abstract run where a directive can stand, and how it gets
// into the source there.
#pragma once

#include "offline/flow/Flow.h"
#include "offline/port/WholeProgram.h"

namespace ompxray::port {

using flow::Point;
using flow::Step;

/// A statement's text, which several chains of calls and templates may share.
struct Written {
  explicit Written(const Step &Run)
      : Path(Run.In->Function->Path), Begin(Run.Of->Where.Begin),
        End(Run.Of->Where.End), What(Run.Of->What) {}

  std::string_view Path;
  std::size_t Begin, End;
  Statement::Kind What;

  auto operator<=>(const Written &) const = default;
};

/// Just before or after a step.
struct Spot {
  Point point() const { return IsAfter ? Beside->End : Beside->Begin; }
  std::size_t offset() const {
    return IsAfter ? Beside->Of->Where.End : Beside->Of->Where.Begin;
  }
  std::pair<Written, bool> written() const {
    return {Written(*Beside), IsAfter};
  }

  const Step *Beside;
  bool IsAfter;
};

struct Opening {
  enum class Kind : std::uint8_t {
    /// At is the start of a line.
    BetweenLines,
    /// At is the statement's edge, and other code shares its line.
    InLine,
    /// Likewise, and the statement needs braces to hold more.
    InBraces,
  };

  Kind What;
  std::size_t At;
};

class Spots {
public:
  Spots(const WholeProgram &Program, const flow::Flow &Run);

  /// Empty if no directive can stand there, in any chain of calls.
  std::optional<Opening> openingAt(Spot Where) const;
  /// Whether its directive can take another clause.
  bool takesClauses(const Step &Kernel) const;
  /// All steps of the same statement, with that one.
  std::span<const Step *const> instancesOf(const Step &Run) const {
    return Instances.at(Written(Run));
  }
  /// The outermost step with the same text, as the block of a `for` is.
  static const Step &withItsStart(const Step &Run);

private:
  void collect(const Step &Run);
  std::optional<Opening> openingInText(Spot Where) const;

  const WholeProgram &Program;
  std::map<Written, std::vector<const Step *>> Instances;
  mutable std::map<std::pair<Written, bool>, std::optional<Opening>> Known;
};

/// Whether several threads of the host, or a deferred task, may run it.
bool isInHostConstruct(const Step &Run);

} // namespace ompxray::port
