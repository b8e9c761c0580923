// The interposed functions, and the way to the definitions that they hide.
#pragma once

#include "frontends/libomptarget/abi/Abi.h"
#include "support/NextSymbol.h"

namespace ompxray {

/// libomp's kmp_depend_info_t: one item of a depend clause.
struct DependInfo {
  static constexpr std::uint8_t In = 1, InOutSet = 8, AllMemory = 0x80;

  std::uintptr_t Begin;
  std::size_t Size;
  std::uint8_t Flags;
};

} // namespace ompxray

#pragma GCC visibility push(default)
extern "C" {

using OmpxrayDataCall = void(ompxray::abi::Ident *, std::int64_t Device,
                             std::int32_t Count, void **Bases, void **Begins,
                             std::int64_t *Sizes, std::int64_t *Types,
                             void **Names, void **Mappers);
/// Compilers disagree on passing the last four, which the runtime ignores.
using OmpxrayNowaitDataCall = void(ompxray::abi::Ident *, std::int64_t Device,
                                   std::int32_t Count, void **Bases,
                                   void **Begins, std::int64_t *Sizes,
                                   std::int64_t *Types, void **Names,
                                   void **Mappers, std::int32_t, void *,
                                   std::int32_t, void *);

void __tgt_register_lib(ompxray::abi::BinaryDescriptor *Binary);
void __tgt_unregister_lib(ompxray::abi::BinaryDescriptor *Binary);
void __tgt_set_info_flag(std::uint32_t Flags);
int __tgt_target_kernel(ompxray::abi::Ident *Location, std::int64_t Device,
                        std::int32_t Teams, std::int32_t Threads, void *Kernel,
                        ompxray::abi::KernelArgs *Args);
OmpxrayDataCall __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper,
    __tgt_target_data_update_mapper;
OmpxrayNowaitDataCall __tgt_target_data_begin_nowait_mapper,
    __tgt_target_data_end_nowait_mapper, __tgt_target_data_update_nowait_mapper;
void __tgt_target_nowait_query(void **Handle);
void __tgt_push_mapper_component(void *Handle, void *Base, void *Begin,
                                 std::int64_t Size, std::int64_t Type,
                                 void *Name);
void *omp_target_alloc(std::size_t Size, int Device);
void omp_target_free(void *Target, int Device);
int omp_target_memcpy(void *Destination, const void *Source, std::size_t Size,
                      std::size_t DestinationOffset, std::size_t SourceOffset,
                      int DestinationDevice, int SourceDevice);
int omp_target_memcpy_async(void *Destination, const void *Source,
                            std::size_t Size, std::size_t DestinationOffset,
                            std::size_t SourceOffset, int DestinationDevice,
                            int SourceDevice, int DependCount, void *Depends);
#define OMPXRAY_RECTANGLE_PARAMETERS                                           \
  void *Destination, const void *Source, std::size_t ElementSize, int Rank,    \
      const std::size_t *Volume, const std::size_t *DestinationOffsets,        \
      const std::size_t *SourceOffsets, const std::size_t *DestinationExtents, \
      const std::size_t *SourceExtents, int DestinationDevice,                 \
      int SourceDevice
int omp_target_memcpy_rect(OMPXRAY_RECTANGLE_PARAMETERS);
int omp_target_memcpy_rect_async(OMPXRAY_RECTANGLE_PARAMETERS, int DependCount,
                                 void *Depends);
void *omp_target_memset(void *Target, int Value, std::size_t Size, int Device);
void *omp_target_memset_async(void *Target, int Value, std::size_t Size,
                              int Device, int DependCount, void *Depends);
void *__kmpc_omp_target_task_alloc(ompxray::abi::Ident *Location,
                                   std::int32_t Thread, std::int32_t Flags,
                                   std::size_t Size, std::size_t SharedSize,
                                   void *Entry, std::int64_t Device);
void *__kmpc_task_allow_completion_event(ompxray::abi::Ident *Location,
                                         std::int32_t Thread, void *Task);
#define OMPXRAY_DEPENDENCE_PARAMETERS                                          \
  std::int32_t Count, ompxray::DependInfo *Items, std::int32_t NoAliasCount,   \
      ompxray::DependInfo *NoAliasItems
std::int32_t __kmpc_omp_task_with_deps(ompxray::abi::Ident *Location,
                                       std::int32_t Thread, void *Task,
                                       OMPXRAY_DEPENDENCE_PARAMETERS);
void __kmpc_omp_wait_deps(ompxray::abi::Ident *Location, std::int32_t Thread,
                          OMPXRAY_DEPENDENCE_PARAMETERS);
void __kmpc_omp_taskwait_deps_51(ompxray::abi::Ident *Location,
                                 std::int32_t Thread,
                                 OMPXRAY_DEPENDENCE_PARAMETERS,
                                 std::int32_t HasNowait);
void *omp_get_mapped_ptr(const void *Host, int Device);
int omp_target_associate_ptr(const void *Host, const void *Target,
                             std::size_t Size, std::size_t Offset, int Device);
int omp_target_disassociate_ptr(const void *Host, int Device);
}
#pragma GCC visibility pop

namespace ompxray {

[[noreturn]] void abortForMissingRuntime(const char *Symbol);

template <class Function> class RealFunction : public NextSymbol<Function> {
public:
  using NextSymbol<Function>::NextSymbol;

  template <class... Parameters> auto operator()(Parameters... Values) {
    Function *Real = this->get();
    if (!Real)
      abortForMissingRuntime(this->name());
    return Real(Values...);
  }
};

namespace real {
#define OMPXRAY_ENTRY_POINT(Name)                                              \
  inline constinit RealFunction<decltype(::Name)> Name{#Name}; /* NOLINT */
#include "frontends/libomptarget/EntryPoints.def"
} // namespace real

} // namespace ompxray

/// The call site in the program. A macro, for it must be in the wrapper itself.
#define OMPXRAY_CALLER ompxray::addressOf(__builtin_return_address(0))
