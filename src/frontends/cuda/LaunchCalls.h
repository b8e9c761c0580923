// The driver's calls that launch a kernel, as the Sanitizer API passes them.
#pragma once

#include "model/ParameterLayout.h"

#include <array>
#include <cstdint>

namespace ompxray::cuda {

/// How the arguments of cuLaunchKernel and a graph's kernel node begin.
struct Configuration {
  const void *Function;
  std::array<unsigned, 7> GridBlockAndSharedBytes;
};

struct PlainLaunch : Configuration {
  void *Stream;
  NativeArguments Values;
};

struct ExtendedLaunch {
  const void *Attributes;
  const void *Function;
  NativeArguments Values;
};

struct KernelNode : Configuration {
  NativeArguments Values;
  /// Only in the second version, and used if Function is null.
  const void *Kernel;
};

struct AnyNode {
  static constexpr int IsKernel = 0;
  int Type;
  std::array<int, 3> Reserved;
  KernelNode AsKernel;
};

enum class Form : std::uint8_t {
  Plain,
  Cooperative,
  Extended,
  Node,
  NodeVersion2,
  AnyNode
};

struct Call {
  std::uint32_t Id;
  Form Takes;
  /// Which argument of a graph call points to the node's parameters.
  unsigned Position = 0;
};

inline constexpr std::array Calls{
    Call{307, Form::Plain},           // cuLaunchKernel
    Call{442, Form::Plain},           // cuLaunchKernel_ptsz
    Call{477, Form::Cooperative},     // cuLaunchCooperativeKernel
    Call{478, Form::Cooperative},     // cuLaunchCooperativeKernel_ptsz
    Call{652, Form::Extended},        // cuLaunchKernelEx
    Call{653, Form::Extended},        // cuLaunchKernelEx_ptsz
    Call{502, Form::Node, 4},         // cuGraphAddKernelNode
    Call{689, Form::NodeVersion2, 4}, // cuGraphAddKernelNode_v2
    Call{521, Form::Node, 1},         // cuGraphKernelNodeSetParams
    Call{691, Form::NodeVersion2, 1}, // cuGraphKernelNodeSetParams_v2
    Call{538, Form::Node, 2},         // cuGraphExecKernelNodeSetParams
    Call{692, Form::NodeVersion2, 2}, // cuGraphExecKernelNodeSetParams_v2
    Call{712, Form::AnyNode, 4},      // cuGraphAddNode
    Call{723, Form::AnyNode, 5},      // cuGraphAddNode_v2
    Call{713, Form::AnyNode, 1},      // cuGraphNodeSetParams
    Call{714, Form::AnyNode, 2},      // cuGraphExecNodeSetParams
};

} // namespace ompxray::cuda
