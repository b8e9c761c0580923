// Wrappers for the calls by which a program gives itself another stderr. A file
// that gets the number 2 in any other way is its data.
#include "frontends/libc/Allocator.h"
#include "frontends/libc/Exit.h"
#include "report/StandardError.h"

#include <cstdio>
#include <unistd.h>

using namespace ompxray;

namespace {

int afterDuplicating(int Descriptor) {
  if (Descriptor == STDERR_FILENO && !isVforkChild())
    noteStderrRedirected();
  return Descriptor;
}

FILE *afterReopening(FILE *Stream) {
  if (Stream && Stream == stderr)
    afterDuplicating(fileno(Stream));
  return Stream;
}

using ReopenCall = FILE *(const char *, const char *, FILE *);

} // namespace

OMPXRAY_WRAPPER int dup2(int Old, int New) noexcept {
  return afterDuplicating(OMPXRAY_REAL(dup2, int(int, int))(Old, New));
}

OMPXRAY_WRAPPER int dup3(int Old, int New, int Flags) noexcept {
  return afterDuplicating(
      OMPXRAY_REAL(dup3, int(int, int, int))(Old, New, Flags));
}

OMPXRAY_WRAPPER FILE *freopen(const char *Path, const char *Mode,
                              FILE *Stream) {
  return afterReopening(OMPXRAY_REAL(freopen, ReopenCall)(Path, Mode, Stream));
}

OMPXRAY_WRAPPER FILE *freopen64(const char *Path, const char *Mode,
                                FILE *Stream) {
  return afterReopening(
      OMPXRAY_REAL(freopen64, ReopenCall)(Path, Mode, Stream));
}
