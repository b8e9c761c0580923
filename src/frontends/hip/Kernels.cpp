// Wrappers for the calls that register kernels with HIP, or load them as
// modules.

#include "frontends/hip/Wrapper.h"
#include "support/LoadedObjects.h"
#include "symbols/CodeObject.h"

#include <fstream>
#include <unordered_map>

namespace ompxray::hip {
namespace {

struct Binary {
  /// Of a fat binary, which is read when one of its kernels is first launched.
  std::span<const std::byte> Bytes;
  std::shared_ptr<const CodeObject> Contents;
};

struct Function {
  const void *Owner;
  std::string Name;
};

struct Registry {
  std::unordered_map<const void *, Binary> Binaries;
  std::unordered_map<const void *, Function> Functions;
};

/// The result does not point into Bytes.
std::shared_ptr<const CodeObject> read(std::span<const std::byte> Bytes) {
  auto Contents = std::make_shared<CodeObject>(readCodeObject(Bytes));
  Contents->Image = state().Program.keepTypedImage(Contents->Image);
  return Contents;
}

void addModule(const void *Owner, std::span<const std::byte> Bytes) {
  auto Contents = read(Bytes);
  lockTheOnly<Registry>()->Binaries[Owner] = {{}, std::move(Contents)};
}

void addFatBinary(const void *Owner, const void *Descriptor) {
  struct FatBinary {
    std::uint32_t Magic, Version;
    const std::byte *Bundle;
  };
  const std::byte *Bundle = static_cast<const FatBinary *>(Descriptor)->Bundle;
  if (const auto Segment = findLoadedSegment(addressOf(Bundle)))
    lockTheOnly<Registry>()->Binaries[Owner] = {
        {Bundle, Segment->Range.end() - addressOf(Bundle)}};
}

/// HIP is not told the image's size either. It has accepted the headers, so
/// what they point to is there.
int addModule(int Status, void *const *Module, const void *Image) {
  if (Status == Success)
    runGuarded([&] {
      constexpr std::size_t Unbounded = std::size_t{1} << 40;
      addModule(*Module, {static_cast<const std::byte *>(Image), Unbounded});
    });
  return Status;
}

void addFunction(const void *Handle, const void *Owner, const char *Name) {
  runGuarded(
      [&] { lockTheOnly<Registry>()->Functions[Handle] = {Owner, Name}; });
}

void remove(const void *Owner) {
  const auto All = lockTheOnly<Registry>();
  All->Binaries.erase(Owner);
  forgetKernelHandles();
}

} // namespace
} // namespace ompxray::hip

using namespace ompxray;

NativeKernel ompxray::describeHipKernel(const void *Handle) {
  using namespace hip;
  NativeKernel Found{.Api = Vendor::Hip,
                     .WhyNoLayout = {SkipReason::HipLoadUnseen}};
  const void *Owner = nullptr;
  Binary From;
  {
    const auto All = lockTheOnly<Registry>();
    const auto Named = All->Functions.find(Handle);
    if (Named == All->Functions.end() ||
        !All->Binaries.contains(Named->second.Owner))
      return Found;
    Found.LinkerName = Named->second.Name;
    Owner = Named->second.Owner;
    From = All->Binaries[Owner];
  }
  const auto Contents = From.Contents ? From.Contents : read(From.Bytes);
  lockTheOnly<Registry>()->Binaries[Owner].Contents = Contents;
  Found.TypedImage = Contents->Image;
  if (const auto Kernel = Contents->Kernels.find(Found.LinkerName);
      Kernel != Contents->Kernels.end())
    Found.Layout = Kernel->second;
  Found.WhyNoLayout = {.Reason = Contents->Problem.empty()
                                     ? SkipReason::HipKernelUnlisted
                                     : SkipReason::HipCodeUnreadable,
                       .Detail = Contents->Problem};
  return Found;
}

OMPXRAY_HIP_WRAPPER void *__hipRegisterFatBinary(const void *Descriptor) {
  void *Owner = OMPXRAY_HIP_FORWARD(__hipRegisterFatBinary, Descriptor);
  runGuarded([&] { hip::addFatBinary(Owner, Descriptor); });
  return Owner;
}

OMPXRAY_HIP_WRAPPER void
__hipRegisterFunction(void *Owner, const void *Handle, char *DeviceFunction,
                      const char *Name, unsigned ThreadLimit, void *Thread,
                      void *Block, void *BlockSize, void *GridSize,
                      int *WarpSize) {
  hip::addFunction(Handle, Owner, Name);
  OMPXRAY_HIP_FORWARD(__hipRegisterFunction, Owner, Handle, DeviceFunction,
                      Name, ThreadLimit, Thread, Block, BlockSize, GridSize,
                      WarpSize);
}

OMPXRAY_HIP_WRAPPER void __hipUnregisterFatBinary(void *Owner) {
  hip::remove(Owner);
  OMPXRAY_HIP_FORWARD(__hipUnregisterFatBinary, Owner);
}

OMPXRAY_HIP_WRAPPER int hipModuleLoad(void **Module, const char *Path) {
  const int Status = OMPXRAY_HIP_FORWARD(hipModuleLoad, Module, Path);
  if (Status == hip::Success)
    runGuarded([&] {
      std::ifstream File(Path, std::ios::binary);
      const std::vector<char> Bytes(std::istreambuf_iterator<char>(File), {});
      hip::addModule(*Module, as_bytes(std::span(Bytes)));
    });
  return Status;
}

OMPXRAY_HIP_WRAPPER int hipModuleLoadData(void **Module, const void *Image) {
  return hip::addModule(OMPXRAY_HIP_FORWARD(hipModuleLoadData, Module, Image),
                        Module, Image);
}

OMPXRAY_HIP_WRAPPER int hipModuleLoadFatBinary(void **Module,
                                               const void *Image) {
  return hip::addModule(
      OMPXRAY_HIP_FORWARD(hipModuleLoadFatBinary, Module, Image), Module,
      Image);
}

OMPXRAY_HIP_WRAPPER int hipModuleLoadDataEx(void **Module, const void *Image,
                                            unsigned Count, void *Options,
                                            void **Values) {
  return hip::addModule(OMPXRAY_HIP_FORWARD(hipModuleLoadDataEx, Module, Image,
                                            Count, Options, Values),
                        Module, Image);
}

OMPXRAY_HIP_WRAPPER int hipModuleGetFunction(void **Handle, void *Module,
                                             const char *Name) {
  const int Status =
      OMPXRAY_HIP_FORWARD(hipModuleGetFunction, Handle, Module, Name);
  if (Status == hip::Success)
    hip::addFunction(*Handle, Module, Name);
  return Status;
}

OMPXRAY_HIP_WRAPPER int hipGetFuncBySymbol(void **Handle, const void *Symbol) {
  const int Status = OMPXRAY_HIP_FORWARD(hipGetFuncBySymbol, Handle, Symbol);
  if (Status == hip::Success)
    runGuarded([&] {
      const auto All = lockTheOnly<hip::Registry>();
      if (const auto Named = All->Functions.find(Symbol);
          Named != All->Functions.end())
        All->Functions.insert_or_assign(*Handle, hip::Function(Named->second));
    });
  return Status;
}

OMPXRAY_HIP_BEFORE(hipModuleUnload, (void *Module), hip::remove(Module), Module)
