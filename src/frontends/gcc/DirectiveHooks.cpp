// The functions that the GCC plugin calls for a unit, before a directive, and
// in a kernel's loops.
#include "frontends/gcc/Kernel.h"
#include "frontends/libc/Allocator.h"
#include "frontends/libgomp/Declared.h"
#include "frontends/libgomp/Descriptors.h"
#include "frontends/libgomp/Directives.h"
#include "frontends/libgomp/Plugin.h"
#include "frontends/libgomp/Sections.h"
#include "frontends/libomptarget/abi/FortranArrays.h"
#include "frontends/rebuilt/HostAccess.h"

using namespace ompxray;
using gcc::Kernel;

OMPXRAY_HOOK void ompxray_gcc_unit(std::uint64_t Version,
                                   const gcc::DeclaredVariable *Variables,
                                   std::uint64_t Count,
                                   std::uint64_t AccessesBytes) {
  runGuarded([=] {
    access::addModule(
        {.Version = Version == gcc::Version ? layout::Version : 0});
    gomp::RunWithHooks = [](const gomp::KernelContext &Context,
                            void (*Body)(void *), void *Data) {
      const Kernel Own(Context);
      Body(Data);
    };
    gomp::offerPlugin();
    gomp::addRebuiltUnit({Variables, Count}, AccessesBytes != 0);
  });
}

OMPXRAY_HOOK void ompxray_gcc_directive(const char *Text) {
  gomp::AnnouncedDirective = Text;
}

/// The next launch may get this scalar by value, and assigns it. Handing it
/// over is no read of what an earlier kernel has lost.
OMPXRAY_HOOK void ompxray_gcc_assigned_scalar(Address Scalar,
                                              std::uint64_t Size,
                                              const char *Name,
                                              std::uint64_t Line,
                                              const char *Operator) {
  if (!Scalar || !access::keepsState())
    return;
  runGuarded([=] {
    if (!gomp::isMappedAnywhere(Scalar))
      traps::untrapReads({Scalar, Size});
    ThreadLocal<std::vector<gomp::AssignedScalar>>::get().push_back(
        {{Scalar, Size}, Name, static_cast<unsigned>(Line), Operator});
  });
}

/// For an array that has no descriptor, from its first dimension on. Left more
/// follow.
OMPXRAY_HOOK void ompxray_gcc_dimension(Address Data, std::int64_t ElementSize,
                                        std::uint64_t Left, std::int64_t Lower,
                                        std::int64_t Upper) {
  runGuarded([=] {
    ArrayBounds &Bounds = ThreadLocal<ArrayBounds>::get();
    Bounds.push_back({Lower, Upper - Lower + 1,
                      Bounds.empty()
                          ? ElementSize
                          : Bounds.back().Stride * Bounds.back().Extent});
    if (Left)
      return;
    announceBounds(Data, Bounds);
    Bounds.clear();
  });
}

OMPXRAY_HOOK void ompxray_gcc_section(const gcc::ArrayDescriptor *Section) {
  runGuarded([=] { gomp::announceSection(gomp::descriptorOf(*Section)); });
}

OMPXRAY_HOOK void ompxray_gcc_reallocation(Address Array) {
  if (const auto Old = TheHostHeap.startingAt(Array); Old && Old->Watched)
    hostMemoryFreed(Old->Range, "realloc",
                    addressOf(__builtin_return_address(0)));
}

/// In place of acc_on_device.
OMPXRAY_HOOK int ompxray_gcc_on_device(int Type) {
  constexpr int None = 0, Host = 2, NotHost = 4;
  return Kernel::current() ? Type == NotHost || Type == gomp::NvidiaType
                           : Type == Host || Type == None;
}
OMPXRAY_HOOK int ompxray_gcc_on_device_at(const int *Type) {
  return ompxray_gcc_on_device(*Type);
}

/// In place of omp_is_initial_device.
OMPXRAY_HOOK int ompxray_gcc_on_host() { return !Kernel::current(); }

OMPXRAY_HOOK void ompxray_gcc_loop(gcc::LoopLevel Level) {
  if (Kernel *Own = Kernel::current())
    Own->Loops.begin(Level);
}

OMPXRAY_HOOK void ompxray_gcc_iteration() {
  if (Kernel *Own = Kernel::current())
    Own->Loops.beginIteration();
}

OMPXRAY_HOOK void ompxray_gcc_iteration_end() {
  if (Kernel *Own = Kernel::current())
    Own->Loops.endIteration();
}

OMPXRAY_HOOK void ompxray_gcc_loop_end() {
  if (Kernel *Own = Kernel::current())
    Own->Loops.end();
}

OMPXRAY_HOOK void ompxray_gcc_step(std::uint64_t Step, Address Object) {
  if (Kernel *Own = Kernel::current())
    Own->Loops.step(static_cast<layout::RaceStep>(Step), Object);
}

/// Value is a hash of the constant that is assigned, if it is one.
OMPXRAY_HOOK void ompxray_gcc_scalar(gcc::AccessSite *Site,
                                     std::uint64_t Value) {
  if (Kernel *Own = Kernel::current())
    Own->Loops.assign(*Site, Value);
}
