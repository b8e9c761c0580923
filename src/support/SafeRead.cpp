#include "support/SafeRead.h"

#include "support/platform/Linux.h"

#include <cerrno>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace ompxray {
namespace {

/// The kernel reads a signal mask before it looks at what to do with it. Every
/// threaded program makes this call, so no sandbox refuses it.
bool isPageReadable(Address Page) {
  constexpr int NoSuchOperation = -1;
  constexpr std::size_t KernelMaskSize = 8;
  return Page &&
         syscall(SYS_rt_sigprocmask, NoSuchOperation, Page, nullptr,
                 KernelMaskSize) != 0 &&
         errno == EINVAL;
}

/// The bytes may be a sanitizer's red zones, or be written by another thread.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] bool
probeAndCopy(AddressRange Source, std::byte *Into) {
  if (Source.end() < Source.Begin)
    return false;
  for (Address Page = Source.Begin - Source.Begin % SmallestPage;
       Page < Source.end(); Page += SmallestPage)
    if (!isPageReadable(Page))
      return false;
  const volatile std::byte *From = pointerTo<std::byte>(Source.Begin);
  for (std::uint64_t Index = 0; Index < Source.Size; ++Index)
    Into[Index] = From[Index];
  return true;
}

} // namespace

// Only process_vm_readv is safe against another thread that unmaps the memory
// meanwhile, but a sandbox or an emulator may refuse that call.
bool safeRead(Address Source, std::span<std::byte> Into) {
  const iovec Local{Into.data(), Into.size()};
  const iovec Remote{pointerTo(Source), Into.size()};
  const ssize_t Read = process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0);
  if (Read < 0 && errno != EFAULT)
    return probeAndCopy({Source, Into.size()}, Into.data());
  return Read == std::ssize(Into);
}

// The kernel adds 0 to the word atomically, and wakes nobody.
bool isReadOnly(Address Source) {
  std::uint32_t NoWaiters = 0;
  return isReadable(Source) &&
         syscall(SYS_futex, &NoWaiters, FUTEX_WAKE_OP_PRIVATE, 0, nullptr,
                 Source - Source % sizeof NoWaiters,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) < 0 &&
         errno == EFAULT;
}

} // namespace ompxray
