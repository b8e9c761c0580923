#include "frontends/cuda/Sanitizer.h"

#include "support/Bind.h"
#include "support/Text.h"

#include <cstdlib>
#include <filesystem>

namespace ompxray::cuda {
namespace {

namespace fs = std::filesystem;

/// The toolkit keeps the library in a folder of its own, off the loader's path.
void *openLibrary() {
  constexpr const char *File = "libsanitizer-public.so";
  std::vector<fs::path> Toolkits;
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})
    if (const char *Folder = secure_getenv(Variable))
      Toolkits.emplace_back(Folder);
  if (const char *Path = secure_getenv("PATH"))
    for (const std::string_view Folder : split(Path, ':'))
      Toolkits.push_back(fs::path(Folder) / "..");
  Toolkits.insert(Toolkits.end(),
                  {"/usr/local/cuda", "/usr/lib/nvidia-cuda-toolkit"});

  void *Library = dlopen(File, RTLD_LAZY);
  for (const fs::path &Toolkit : Toolkits)
    if (!Library && Toolkit.is_absolute())
      Library =
          dlopen((Toolkit / "compute-sanitizer" / File).c_str(), RTLD_LAZY);
  return Library;
}

} // namespace

const Sanitizer *sanitizer() {
  static Sanitizer Api;
  static const bool Loaded = [] {
    void *Library = openLibrary();
    return Library &&
           bindFunction(Library, "sanitizerSubscribe", Api.Subscribe) &&
           bindFunction(Library, "sanitizerEnableCallback",
                        Api.EnableCallback) &&
           bindFunction(Library, "sanitizerGetFunctionPcAndSize",
                        Api.GetFunctionPcAndSize);
  }();
  return Loaded ? &Api : nullptr;
}

} // namespace ompxray::cuda
