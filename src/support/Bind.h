// Looks a function up in a library that was opened at run time.
#pragma once

#include <dlfcn.h>

namespace ompxray {

template <class Function>
bool bindFunction(void *Library, const char *Name, Function *&Into) {
  Into = reinterpret_cast<Function *>(dlsym(Library, Name));
  return Into != nullptr;
}

} // namespace ompxray
