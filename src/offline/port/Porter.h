// Plans the data directives of a whole program.
#pragma once

#include "offline/merge/Patch.h"
#include "offline/port/Placement.h"

namespace ompxray::port {

struct PortPlan {
  /// An array, or some that belong together.
  struct Subject {
    /// In the words of its directives, or else of its kernels.
    std::string Name;
    /// Where it stays on the device; empty if it gets no directive.
    std::string Where;
    /// Why it does not stay longer, or at all.
    std::string Obstacle;
  };

  Patch Edits;
  /// One for each group, whether it was chosen or not.
  std::vector<Subject> Subjects;
  std::size_t Directives = 0;
  /// Both are false unless the program requires unified shared memory.
  bool DropsSharedMemory = false, KeepsSharedMemory = false;
};

class Porter {
public:
  /// Throws std::runtime_error if the program cannot be followed.
  Porter(const ClangTools &Tools, const std::set<CompileUnit> &Units);

  std::size_t countOfGroups() const { return Data.Groups.size(); }
  /// The others stay as they are.
  PortPlan plan(const std::set<std::size_t> &Chosen) const;
  /// The kernels that use a pointer of unknown origin, as "solver.c:12".
  std::vector<std::string> untracedKernels() const;

private:
  const WholeProgram Program;
  const std::unique_ptr<flow::Flow> Run;
  const DeviceData Data;
};

} // namespace ompxray::port
