// Gives terms their values in an abstract run.
#pragma once

#include "offline/flow/Routines.h"

#include <functional>

namespace ompxray::flow {

class Evaluator {
public:
  /// Runs the functions that Callee may be, and returns the result. With
  /// IsCallback a library calls them, any number of times.
  using Caller =
      std::function<const Value *(const Term &Made, const Value *Callee,
                                  const Arguments &Given, bool IsCallback)>;

  Evaluator(Cursor &Run, Caller Call)
      : Run(Run), Pool(Run.Pool), Call(std::move(Call)) {}

  const Value *evaluate(const Term &Whole);
  /// Starts the life of a parameter of the present frame.
  void bind(const VariableOutline &Parameter, const Value *Given);

  /// What the present frame's function returns; null before it does.
  const Value *Result = nullptr;

private:
  Slot *slotOf(const std::string &Key) const;
  const Value *createStorage(Slot &For, const Value *Bytes);
  const Value *addressOf(const std::string &Key);
  void declare(const Term &Whole);
  const Value *memberOf(const Value *Struct, const Term &Whole);
  const Value *access(const Term &Whole);
  const Value *choose(const Term &Whole);
  const Value *callRoutine(const Term &Whole);
  Arguments evaluateAll(std::span<const Term> Terms);

  Cursor &Run;
  Values &Pool;
  const Caller Call;
};

} // namespace ompxray::flow
