// The library's own new and delete, to which the linker's --wrap leads all its
// calls. A program that replaces the operators, to count or to pool its
// objects, must not get ours.
#include <malloc.h>
#include <new>

namespace {

void *orThrow(void *Object) { return Object ? Object : throw std::bad_alloc(); }

} // namespace

// NOLINTBEGIN(bugprone-*,readability-identifier-naming)
#define OMPXRAY_OWN_OPERATORS(New, Delete)                                     \
  void *__wrap_##New##m(size_t Size) {                                         \
    return orThrow(malloc(Size ? Size : 1));                                   \
  }                                                                            \
  void *__wrap_##New##mRKSt9nothrow_t(size_t Size) { return malloc(Size); }    \
  void *__wrap_##New##mSt11align_val_t(size_t Size, size_t Alignment) {        \
    return orThrow(memalign(Alignment, Size));                                 \
  }                                                                            \
  void *__wrap_##New##mSt11align_val_tRKSt9nothrow_t(size_t Size,              \
                                                     size_t Alignment) {       \
    return memalign(Alignment, Size);                                          \
  }                                                                            \
  void __wrap_##Delete##PvSt11align_val_tRKSt9nothrow_t(void *Object) {        \
    free(Object);                                                              \
  }                                                                            \
  void __wrap_##Delete##Pv(void *Object) { free(Object); }                     \
  void __wrap_##Delete##Pvm(void *Object) { free(Object); }                    \
  void __wrap_##Delete##PvRKSt9nothrow_t(void *Object) { free(Object); }       \
  void __wrap_##Delete##PvSt11align_val_t(void *Object) { free(Object); }      \
  void __wrap_##Delete##PvmSt11align_val_t(void *Object) { free(Object); }

extern "C" {
OMPXRAY_OWN_OPERATORS(_Znw, _Zdl)
OMPXRAY_OWN_OPERATORS(_Zna, _Zda)
}
// NOLINTEND(bugprone-*,readability-identifier-naming)
