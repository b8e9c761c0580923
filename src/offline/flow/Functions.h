// Finds the functions that a call can run, in any unit.
#pragma once

#include "offline/flow/Flow.h"

namespace ompxray::flow {

struct Definition {
  const FunctionOutline *Function = nullptr;
  const UnitOutline *Unit = nullptr;
  /// For a closure that is called by itself, the call that has made it.
  Frame *Outer = nullptr;
};

class Functions {
public:
  explicit Functions(std::span<const UnitOutline *const> Units);

  /// Its Function is null if there is none.
  Definition mainProgram() const { return Main; }
  /// Empty if the units have none of them.
  std::vector<Definition> calleesOf(const Term &Made, const Value &Callee,
                                    std::size_t ArgumentCount) const;
  /// Whether it has a target directive, or names a function that offloads.
  bool offloads(const FunctionOutline &Function) const {
    return Offloading.contains(Function.Key);
  }

  /// As in Flow.
  bool HasFinalizers = false;

private:
  Definition Main;
  std::map<std::string, Definition> ByKey;
  std::multimap<std::string, Definition> Virtual;
  /// Those whose addresses are taken.
  std::set<std::string> Escaped;
  std::set<std::string> Offloading;
};

} // namespace ompxray::flow
