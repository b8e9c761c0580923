#include "support/NextSymbol.h"

#include "support/LoadedObjects.h"
#include "support/OwnStack.h"

#include <dlfcn.h>

namespace ompxray {
namespace {

/// True unless Symbol is ours. The handle is never closed: we cache Symbol, so
/// its library has to outlive a dlclose of whatever brought it in.
bool pinUnlessOwn(void *Symbol) {
  const auto Segment = findLoadedSegment(addressOf(Symbol));
  if (!Segment || Segment->Path == ownObjectPath())
    return false;
  dlopen(Segment->Path, RTLD_LAZY | RTLD_NOLOAD);
  return true;
}

void *searchLibraries(const char *Name) {
  if (void *Symbol = dlsym(RTLD_NEXT, Name); Symbol && pinUnlessOwn(Symbol))
    return Symbol;
  for (const std::string &Path : loadedLibraries()) {
    void *Library = dlopen(Path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!Library)
      continue;
    void *Symbol = dlsym(Library, Name);
    const bool Found = Symbol && pinUnlessOwn(Symbol);
    dlclose(Library);
    if (Found)
      return Symbol;
  }
  return nullptr;
}

} // namespace

void *findNextSymbol(const char *Name) {
  void *Symbol = nullptr;
  runOnOwnStack([&] { Symbol = searchLibraries(Name); });
  return Symbol;
}

} // namespace ompxray
