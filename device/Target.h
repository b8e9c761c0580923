// What differs between the processors that kernels run on.
#pragma once

#include "Layout.h"

namespace ompxray::device {

#if defined(__NVPTX__)
inline constexpr bool IsGpu = true;
inline uint32_t team() { return __nvvm_read_ptx_sreg_ctaid_x(); }
inline uint32_t thread() { return __nvvm_read_ptx_sreg_tid_x(); }
inline void flushToHost() { __nvvm_membar_sys(); }
/// On the stack or in a team's shared memory.
inline bool isOnChip(const void *Pointer) {
  return !__nvvm_isspacep_global(Pointer);
}
inline bool isOnStack(const void *Pointer) {
  return __nvvm_isspacep_local(Pointer);
}
inline uint64_t teamIdentity() {
  return team() |
         uint64_t{static_cast<uint32_t>(__nvvm_read_ptx_sreg_ctaid_y() ^
                                        __nvvm_read_ptx_sreg_ctaid_z() << 8)}
             << 32;
}
inline uint64_t threadIdentity() {
  return teamIdentity() << 10 |
         (thread() +
          __nvvm_read_ptx_sreg_ntid_x() *
              (__nvvm_read_ptx_sreg_tid_y() +
               __nvvm_read_ptx_sreg_ntid_y() * __nvvm_read_ptx_sreg_tid_z()));
}
template <class T> auto *inMainMemory(const T *Pointer) {
  return (const T __attribute__((address_space(1))) *)Pointer;
}
#elif defined(__AMDGPU__)
inline constexpr bool IsGpu = true;
inline uint32_t team() { return __builtin_amdgcn_workgroup_id_x(); }
inline uint32_t thread() { return __builtin_amdgcn_workitem_id_x(); }
inline void flushToHost() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
inline bool isOnChip(const void *Pointer) {
  const auto *Flat = (const void __attribute__((address_space(0))) *)Pointer;
  return __builtin_amdgcn_is_private(Flat) || __builtin_amdgcn_is_shared(Flat);
}
inline bool isOnStack(const void *Pointer) {
  return __builtin_amdgcn_is_private(
      (const void __attribute__((address_space(0))) *)Pointer);
}
inline uint64_t teamIdentity() { return team(); }
inline uint64_t threadIdentity() { return teamIdentity() << 10 | thread(); }
template <class T> const T *inMainMemory(const T *Pointer) { return Pointer; }
#else
inline constexpr bool IsGpu = false;
#ifdef OMPXRAY_CHECKS_IN_LIBRARY
inline uint32_t team() { return 0; }
inline uint32_t thread() { return 0; }
#else
extern "C" int omp_get_team_num();
extern "C" int omp_get_thread_num();
inline uint32_t team() { return omp_get_team_num(); }
inline uint32_t thread() { return omp_get_thread_num(); }
#endif
inline void flushToHost() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline bool isOnChip(const void *) { return false; }
inline bool isOnStack(const void *) { return false; }
inline uint64_t teamIdentity() { return team(); }
/// The threads of a team share one of the system's.
inline uint64_t threadIdentity() {
  return reinterpret_cast<uint64_t>(__builtin_thread_pointer()) + thread();
}
template <class T> const T *inMainMemory(const T *Pointer) { return Pointer; }
#endif

/// For what other threads change.
template <class T> T peek(const T &Value) {
  return *static_cast<const volatile T *>(&Value);
}
template <class T> void post(T &Into, T Value) {
  *static_cast<volatile T *>(&Into) = Value;
}

#ifdef OMPXRAY_CHECKS_IN_LIBRARY
using ompxray::addressOf;
using ompxray::pointerTo;
#else
inline uint64_t addressOf(const void *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}
template <class T = void> T *pointerTo(uint64_t Address) {
  return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
}
#endif

} // namespace ompxray::device
