// Wrappers for the forms of operator new and operator delete.
#include "frontends/libc/Allocator.h"

#include <malloc.h>
#include <new>

using namespace ompxray;
using std::align_val_t;
using std::nothrow_t;

#pragma GCC visibility push(default)

#define OMPXRAY_OPERATORS(New, Delete, N, D)                                   \
  void *operator New(size_t Size) {                                            \
    return allocate(Routine::Real##N##m, Size);                                \
  }                                                                            \
  void *operator New(size_t Size, const nothrow_t & Tag) noexcept {            \
    return allocate(Routine::Real##N##mRKSt9nothrow_t, Size, &Tag);            \
  }                                                                            \
  void *operator New(size_t Size, align_val_t Alignment) {                     \
    return allocate(Routine::Real##N##mSt11align_val_t, Size, Alignment);      \
  }                                                                            \
  void *operator New(size_t Size, align_val_t Alignment,                       \
                     const nothrow_t & Tag) noexcept {                         \
    return allocate(Routine::Real##N##mSt11align_val_tRKSt9nothrow_t, Size,    \
                    Alignment, &Tag);                                          \
  }                                                                            \
  void operator Delete(void *Object) noexcept {                                \
    release(Routine::Real##D##Pv, __builtin_return_address(0), Object);        \
  }                                                                            \
  void operator Delete(void *Object, size_t Size) noexcept {                   \
    release(Routine::Real##D##Pvm, __builtin_return_address(0), Object, Size); \
  }                                                                            \
  void operator Delete(void *Object, const nothrow_t &Tag) noexcept {          \
    release(Routine::Real##D##PvRKSt9nothrow_t, __builtin_return_address(0),   \
            Object, &Tag);                                                     \
  }                                                                            \
  void operator Delete(void *Object, align_val_t Alignment) noexcept {         \
    release(Routine::Real##D##PvSt11align_val_t, __builtin_return_address(0),  \
            Object, Alignment);                                                \
  }                                                                            \
  void operator Delete(void *Object, size_t Size,                              \
                       align_val_t Alignment) noexcept {                       \
    release(Routine::Real##D##PvmSt11align_val_t, __builtin_return_address(0), \
            Object, Size, Alignment);                                          \
  }                                                                            \
  void operator Delete(void *Object, align_val_t Alignment,                    \
                       const nothrow_t &Tag) noexcept {                        \
    release(Routine::Real##D##PvSt11align_val_tRKSt9nothrow_t,                 \
            __builtin_return_address(0), Object, Alignment, &Tag);             \
  }

namespace {

void *fromMalloc(size_t Size, const nothrow_t * = nullptr) {
  return std::malloc(std::max<size_t>(Size, 1));
}
void *fromMalloc(size_t Size, align_val_t Alignment,
                 const nothrow_t * = nullptr) {
  return memalign(static_cast<size_t>(Alignment), std::max<size_t>(Size, 1));
}

/// For a program that started with no C++ library, whose own use of new comes
/// from a static one or from dlopen. A library that has come since knows what
/// the program wants done about a failure.
template <class... Extras>
[[gnu::noinline]] void *allocateAlone(Routine Real, size_t Size,
                                      Extras... Rest) {
  if (void *Object = fromMalloc(Size, Rest...))
    return Object;
  if (void *Later = findLaterRoutine(Real))
    return reinterpret_cast<void *(*)(size_t, Extras...)>(Later)(Size, Rest...);
  if constexpr (!(std::is_pointer_v<Extras> || ...))
    throw std::bad_alloc();
  return nullptr;
}

template <class... Extras>
[[gnu::always_inline]] inline void *allocate(Routine Real, size_t Size,
                                             Extras... Rest) {
  if (sizeof...(Extras) == 0 && NewIsMalloc) {
    const SignalDelay Delay;
    // libomptarget makes dozens of objects for each construct, none of which
    // the program sees.
    if (void *Object = OMPXRAY_REAL(malloc, void *(size_t))(Size))
      return HostHeap::isInRuntimeScope() && !TheHostHeap.isKernelRunning()
                 ? Object
                 : noteAllocation(Object, Size);
  }
  const auto Next = realRoutine<void *(size_t, Extras...)>(Real);
  return noteAllocation(
      Next ? Next(Size, Rest...) : allocateAlone(Real, Size, Rest...), Size);
}

template <class... Extras>
[[gnu::always_inline]] inline void release(Routine Real, void *Caller,
                                           void *Object, Extras... Rest) {
  const SignalDelay Delay;
  noteFree(Object, "delete", Caller);
  if (NewIsMalloc)
    return OMPXRAY_REAL(free, void(void *))(Object);
  if (const auto Next = realRoutine<void(void *, Extras...)>(Real))
    return Next(Object, Rest...);
  std::free(Object);
}

} // namespace

OMPXRAY_OPERATORS(new, delete, _Znw, _Zdl)
OMPXRAY_OPERATORS(new[], delete[], _Zna, _Zda)

#pragma GCC visibility pop
