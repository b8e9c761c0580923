// Tells kernels on the CPU device which addresses a GPU could not use.
#pragma once

#include "Layout.h"
#include "checks/SharedObjects.h"

namespace ompxray::access {

struct LaunchStack;

/// The calling thread runs a kernel on the CPU device, below StackTop. Make one
/// only under CheckerLock.
class CpuKernel {
public:
  explicit CpuKernel(Address StackTop);
  ~CpuKernel();
  CpuKernel(const CpuKernel &) = delete;

private:
  /// Null if StackTop is not on the thread's own stack.
  LaunchStack *Own = nullptr;
};

// The host's own memory from OpenMP's allocators. Any thread may call these.
void addHostAllocation(AddressRange Object);
void removeHostAllocation(Address Begin);

/// A kernel may not leave it, nor touch one that is freed.
layout::Section sectionOf(const SharedObject &Object);

// The callbacks of layout::Table.
/// True only where it is sure.
bool isHostMemory(std::uint64_t Value) noexcept;
/// True for what kernels have allocated, and for globals.
bool mayBeKernelMemory(std::uint64_t Value) noexcept;
const layout::Section *hostObjectAt(std::uint64_t Value) noexcept;

} // namespace ompxray::access
