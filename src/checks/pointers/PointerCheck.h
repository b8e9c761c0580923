// Checks the pointers of each launch and data directive, and chooses when to
// report them: before the kernel, or once its run has shown more.
#pragma once

#include "checks/pointers/Signature.h"
#include "events/Subscriber.h"

namespace ompxray {

/// This check subscribes to no event itself: LaunchCheck calls it, inside
/// attempt().
class PointerCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  /// Gives the arguments their types, and appends the bad pointers to Found.
  void find(Launch &L, std::vector<BadPointer> &Found);
  /// For a kernel whose accesses go unchecked. Returns those that have to wait,
  /// since the kernel may set them.
  std::vector<BadPointer> reportBeforeKernel(const Construct &C,
                                             std::span<const BadPointer> All);
  /// Reports those, unless the kernel has indeed set them.
  void reportPostponed(const Launch &L, std::vector<BadPointer> Postponed);
  /// Each is judged anew by its Use first.
  void reportAfterKernel(const Launch &L, std::span<BadPointer> All);

private:
  const Signature &signatureOf(const Launch &L);
  bool isValidNow(const Launch &L, const BadPointer &Pointer);

  Guarded<std::map<const Site *, std::unique_ptr<Signature>>> Signatures;
};

} // namespace ompxray
