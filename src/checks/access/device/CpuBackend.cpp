#include "checks/access/device/CpuBackend.h"

#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "support/platform/Linux.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace ompxray::access {
namespace {

/// Other allocators rely on zeros in the pages that they have given back, which
/// would be a file's.
bool isFromGlibc(Address Inside) {
  static const bool IsUsed = [] {
    const auto Code = findLoadedSegment(addressOf(dlsym(RTLD_NEXT, "malloc")));
    return Code && Code->Range.contains(addressOf(
                       reinterpret_cast<void *>(&gnu_get_libc_version)));
  }();
  return IsUsed && TheHostHeap.containing(Inside);
}

/// Lays private copies of one small file over whole pages, which then take
/// memory only once they are written. Returns how far that has come. It uses
/// the system call, since we wrap mmap.
Address coverWithFile(AddressRange Pages, std::uint8_t Value) {
  constexpr std::uint64_t MostCopies = 256, Smallest = 2 << 20;
  const std::vector<std::uint8_t> Pattern(
      std::max(Smallest, pageAround(Pages.Size / MostCopies)), Value);
  const int File = memfd_create("ompxray", MFD_CLOEXEC);
  Address Next = Pages.Begin;
  if (std::cmp_equal(write(File, Pattern.data(), Pattern.size()),
                     Pattern.size()))
    while (Pages.end() - Next >= Pattern.size() &&
           syscall(SYS_mmap, Next, Pattern.size(), PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_FIXED, File, 0) != -1)
      Next += Pattern.size();
  close(File);
  return Next;
}

} // namespace

// Much of a large block may never be used. glibc puts none into the heap of a
// thread, where it would rely on zeros too.
void CpuBackend::fillBytes(AddressRange Range, std::uint8_t Value) {
  constexpr std::uint64_t Large = 256 << 20;
  Address Rest = Range.Begin;
  if (Range.Size >= Large && isFromGlibc(Range.Begin)) {
    const Address First = pageAround(Range.Begin + getpagesize() - 1);
    std::memset(pointerTo(Range.Begin), Value, First - Range.Begin);
    Rest = coverWithFile({First, Range.end() - First}, Value);
  }
  std::memset(pointerTo(Rest), Value, Range.end() - Rest);
}

} // namespace ompxray::access
