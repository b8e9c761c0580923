// Where an abstract run is, and its ways through memory and control.
#pragma once

#include "offline/flow/Flow.h"

namespace ompxray::flow {

class Cursor {
public:
  explicit Cursor(Flow &Result)
      : Result(Result), Pool(Result.Pool), Store(Result.Store) {}

  /// Goes on to a new point, and returns it.
  Point advance();
  /// Goes on from any one of those; from nowhere if there is none.
  void resume(const std::vector<Point> &Ways);
  /// Adds the present to Ways, unless nothing reaches it, and leaves it.
  void jump(std::vector<Point> &Ways);
  bool isReachable() const { return IsReachable; }
  void stop() { IsReachable = false; }
  /// Forgets all since that point, which must have been reachable.
  void rewind(Point To);

  /// The one object that Key stands for in the present frame.
  Object &objectFor(const void *Key, const std::string &Name,
                    Object::Kind What);
  /// For each target of Pointer. A null Size is unknown.
  void note(Access::Kind What, const Value *Pointer,
            const Value *Size = nullptr, const Clause *Of = nullptr);
  /// The next two note no read and no write.
  const Value *load(const Value *Address);
  void store(const Value *Address, const Value *Given);
  /// With their notes.
  void copy(const Value *To, const Value *From, const Value *Size);
  /// Notes that a kernel takes that pointer from memory.
  void follow(Cell &Holder, const Value *Held);
  void noteWait();
  /// The pointer, and all that are stored in what those lead to.
  std::vector<const Value *> reachOf(const Value *Pointer);

  Flow &Result;
  Values &Pool;
  Memory &Store;
  Frame *In = &Result.Start;
  Step *At = &Result.Whole;
  /// What a construct around has made private.
  std::vector<const Object *> Private;
  /// The expression at hand may also not be evaluated.
  bool IsOptional = false;

private:
  bool isOwnOfKernel(const Object &Used) const;

  Point Now = 0;
  bool IsReachable = true;
};

} // namespace ompxray::flow
