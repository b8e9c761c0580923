// What statements do together with the functions that they call, and which
// names can mean the same memory.
#pragma once

#include "offline/outline/Outline.h"

#include <map>
#include <set>
#include <span>
#include <utility>

namespace ompxray {

struct Effects {
  void add(const Effects &Other);
  /// All its uses that overlap Storage, as one.
  std::optional<Use> useOf(std::string_view Storage) const;

  std::set<Use> Uses;
  /// It meets a target directive or a taskwait, or may launch a kernel.
  bool Offloads = false;
  bool RunsUnknownCode = false;
  /// It calls a function that has conditional code, or is irregular.
  bool IsIncomplete = false;
};

/// Gives a callee's storage the names that it has in a caller.
class Bindings {
public:
  Bindings() = default;
  /// Outer are those of the function that makes the call.
  Bindings(const Call &Made, const FunctionOutline &Callee,
           const Bindings &Outer = {});

  /// Empty for a temporary of the caller's.
  std::string resolve(const std::string &Storage) const;
  Effects resolve(const Effects &Inner) const;

private:
  std::map<std::string, std::string> Arguments;
};

class OutlinedUnit : public UnitOutline {
public:
  explicit OutlinedUnit(UnitOutline Parsed);
  OutlinedUnit(const OutlinedUnit &) = delete;

  /// Null if the unit lacks its body.
  const FunctionOutline *calleeOf(const Call &Made) const;

  const Effects &effectsOf(const FunctionOutline &Function) const;
  /// With its parts.
  Effects effectsOf(const Statement &Step) const;
  /// Without its parts.
  Effects ownEffectsOf(const Statement &Step) const;

  /// Whether only its own name, and parameters that are given it, reach it.
  bool isUnshared(std::string_view Storage) const;
  bool mayAlias(const Use &Left, const Use &Right) const;

  struct Site {
    const FunctionOutline *In;
    const Statement *Step;

    bool operator==(const Site &) const = default;
  };
  /// The calls of a function.
  std::span<const std::pair<Site, const Call *>>
  callsOf(const FunctionOutline &Callee) const;
  /// The statements that themselves assign a global, or a part of it.
  std::span<const std::pair<Site, const Use *>>
  writesOf(std::string_view Global) const;

private:
  /// In Unshared.
  bool isListed(std::string_view Storage) const;
  const Effects &summarize(const FunctionOutline &Function) const;

  /// Empty while a function is being summarized.
  mutable std::map<const FunctionOutline *, std::optional<Effects>> Summaries;
  /// By the variable that they start from.
  mutable std::multimap<std::string, std::string, std::less<>> Escaped;
  mutable int Depth = 0;
  std::map<const FunctionOutline *, std::vector<std::pair<Site, const Call *>>>
      Callers;
  std::map<std::string, std::vector<std::pair<Site, const Use *>>, std::less<>>
      Writers;
};

/// A statement, then the calls that have led to it.
using Trail = std::vector<OutlinedUnit::Site>;

} // namespace ompxray
