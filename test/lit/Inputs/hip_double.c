// A test double of the HIP runtime. It runs no kernel; its device memory is
// address space that the host cannot read. ROCM selects the dialect, 5 to 7.
#include <stddef.h>
#include <sys/mman.h>

#ifndef ROCM
#define ROCM 6
#endif

enum { InvalidValue = 1, Pinned = ROCM >= 6, Device, Managed = 3 };

typedef struct {
  int type, device;
  void *onDevice, *onHost;
  int isManaged;
  unsigned flags;
} Attributes;

static struct {
  char *begin;
  size_t size;
  int type, device;
  /// Of registered memory.
  char *onDevice;
} blocks[64];
static int count, current, lastError;

static int allocate(void **block, size_t size, int type) {
  *block = mmap(NULL, size, type == Device ? PROT_NONE : PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  blocks[count++] = (__typeof__(*blocks)){*block, size, type, current};
  return 0;
}

static int find(const char *inside) {
  for (int i = 0; i < count; i++)
    if ((size_t)(inside - blocks[i].begin) < blocks[i].size)
      return i;
  return -1;
}

int hipMalloc(void **block, size_t size) {
  return allocate(block, size, Device);
}
// ompxray wraps neither of these, so it has to ask about their memory.
int hipMemAllocHost(void **block, size_t size) {
  return allocate(block, size, Pinned);
}
int hipMallocPitch(void **block, size_t *pitch, size_t width, size_t height) {
  *pitch = width;
  return allocate(block, width * height, Device);
}
int hipMallocManaged(void **block, size_t size, unsigned flags) {
  return flags ? allocate(block, size, Managed) : InvalidValue;
}
/// Kernels reach memory of over 64 bytes at another address.
int hipHostRegister(void *block, size_t size, unsigned flags) {
  void *onDevice = block;
  if (size > 64)
    allocate(&onDevice, size, Pinned);
  blocks[count++] =
      (__typeof__(*blocks)){block, size, Pinned, current, onDevice};
  return 0;
}
int hipHostGetDevicePointer(void **onDevice, void *block, unsigned flags) {
  return !(*onDevice = blocks[find(block)].onDevice);
}
int hipHostUnregister(void *block) {
  const int i = find(block), alias = find(blocks[i].onDevice);
  if (alias != i)
    munmap(blocks[alias].begin, blocks[alias].size);
  blocks[i].size = blocks[alias].size = 0;
  return 0;
}
int hipFree(void *block) {
  if (find(block) < 0)
    return lastError = InvalidValue;
  blocks[find(block)].size = 0;
  return 0;
}

int hipPointerGetAttributes(Attributes *into, const void *pointer) {
  const int i = find(pointer);
  *into =
      i < 0 ? (Attributes){0} : (Attributes){blocks[i].type, blocks[i].device};
  if (i >= 0 && blocks[i].onDevice)
    into->onDevice = blocks[i].onDevice + ((char *)pointer - blocks[i].begin);
  return i < 0 && ROCM < 6 ? lastError = InvalidValue : 0;
}
int hipMemGetAddressRange(void **begin, size_t *size, void *pointer) {
  const int i = find(pointer);
  if (i < 0 || blocks[i].type != Device)
    return lastError = InvalidValue;
  *begin = blocks[i].begin;
  *size = blocks[i].size;
  return 0;
}

int hipPeekAtLastError(void) { return lastError; }
int hipGetLastError(void) {
  const int error = lastError;
  lastError = 0;
  return error;
}
int hipRuntimeGetVersion(int *version) {
  return !(*version = ROCM * 10000000 + 200000);
}
int hipSetDevice(int device) { return (current = device) < 0; }
int hipGetDevice(int *device) { return (*device = current) < 0; }

// What follows accepts anything, and does nothing.
#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
void *__hipRegisterFatBinary(void *binary) { return binary; }
void __hipRegisterFunction(void) {}
void __hipUnregisterFatBinary(void) {}
int __hipPushCallConfiguration(void) { return 0; }
int __hipPopCallConfiguration(void) { return 0; }
int hipLaunchKernel(void) { return 0; }
int hipModuleLaunchKernel(void) { return 0; }
int hipLaunchKernelExC(void) { return 0; }
int hipDrvLaunchKernelEx(void) { return 0; }
int hipGraphNodeSetParams(void) { return 0; }
int hipGraphExecNodeSetParams(void) { return 0; }
int hipGetFuncBySymbol(void **function) { return !(*function = &lastError); }
int hipModuleLoad(void **module, const char *path) {
  return !(*module = &count);
}
int hipModuleGetFunction(void **function, void *module, const char *name) {
  return !(*function = &current);
}
// NOLINTEND(misc-unused-parameters)
