// The files of the program that were compiled by ompxray-cc.
#pragma once

#include "Layout.h"
#include "findings/CheckContext.h"

#include <atomic>
#include <map>

namespace ompxray::access {

/// Off until a rebuilt file has been loaded, and after a failure of ours.
inline constinit std::atomic<AccessLevel> CurrentLevel = AccessLevel::Off;

inline bool isOn() {
  return CurrentLevel.load(std::memory_order_relaxed) != AccessLevel::Off;
}
inline bool keepsState() { return CurrentLevel == AccessLevel::All; }

/// Set once an image is registered whose kernels may access less than a word.
/// Sections that are added from then on keep a state for each byte.
inline constinit std::atomic<bool> KernelsAccessBytes = false;

struct RebuiltKernel {
  struct Assignment {
    Place Where;
    /// As PrivateWrite::Operator.
    std::string Operator;
  };
  /// Where it assigns each variable that it may have got by value.
  std::map<std::string, Assignment> Assignments;
  /// Without one, its assignments are unknown.
  bool HasHostVersion = true;
};

/// This function may be called before anything else of the library.
void addModule(const layout::Module &Loaded);

/// For one that no module lists.
void addRebuiltKernel(const std::string &LinkerName, RebuiltKernel Kernel);

/// Null for a kernel that was not rebuilt. The result lives for good.
const RebuiltKernel *findRebuiltKernel(const std::string &LinkerName);

/// Whether an executable or library, known by its load bias, has such a file.
bool isRebuiltObject(Address Bias);

/// Whether any file of the program was compiled by ompxray-cc.
bool hasRebuiltCode();

/// Puts into the summary which checks the modules leave off.
void declareModuleLimits(CheckContext &Ctx);

} // namespace ompxray::access
