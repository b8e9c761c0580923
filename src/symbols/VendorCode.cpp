#include "symbols/VendorCode.h"

#include "support/LoadedObjects.h"

#include <algorithm>
#include <initializer_list>

namespace ompxray {
namespace {

bool startsWithAny(std::string_view Text,
                   std::initializer_list<std::string_view> Prefixes) {
  return std::ranges::any_of(Prefixes, [Text](std::string_view Prefix) {
    return Text.starts_with(Prefix);
  });
}

std::string_view fileNameOf(std::string_view Path) {
  return Path.substr(Path.rfind('/') + 1);
}

std::string_view objectAt(Address Code) {
  const auto Segment = findLoadedSegment(Code);
  return fileNameOf(Segment ? Segment->Path : "");
}

} // namespace

bool isInVendorRuntime(Address Code) {
  return startsWithAny(
      objectAt(Code),
      {"libcuda.", "libcudart", "libsanitizer-", "libamdhip64", "libompxray"});
}

bool isInVendorLibrary(Address Code) {
  return startsWithAny(
      objectAt(Code),
      {"libcublas", "libcudnn", "libcudss", "libcufft", "libcurand",
       "libcusolver", "libcusparse", "libcutensor", "libnccl", "libnpp",
       "libnvshmem", "libhipblas", "libMIOpen", "librccl", "librocblas",
       "librocfft", "librocrand", "librocsolver", "librocsparse"});
}

bool isVendorGlue(const Place &Call) {
  if (Call.File.empty())
    if (startsWithAny(Call.Function, {"cuda", "__cuda", "libcudart"}))
      return true;
  return Call.Function.find("__device_stub_") != std::string::npos ||
         Call.File.ends_with(".stub.c") ||
         startsWithAny(fileNameOf(Call.File),
                       {"cuda_runtime", "device_functions.h", "hip_runtime",
                        "amd_hip_", "hip_ext.h"});
}

} // namespace ompxray
