// What the wrappers of both models do around libgomp's call.
#pragma once

#include "frontends/libgomp/Tasks.h"
#include "support/FunctionRef.h"

#define OMPXRAY_WRAPPER extern "C" [[gnu::visibility("default")]]

namespace ompxray::gomp {

std::vector<AssignedScalar> takeAssignedScalars();

struct ConstructCall {
  Model Of;
  Operation Kind;
  Address Caller;
  /// The first argument of the entry point.
  int Device;
  MapArrays Arrays;
  Ordering Order{};
  /// It starts a data region.
  bool IsRegion = false;
  /// libgomp takes its one item from the routine's own arguments.
  bool IsRoutine = false;
  /// For a launch.
  void (*Kernel)(void *) = nullptr;
  LaunchShape Shape{};
  const char *Text = std::exchange(AnnouncedDirective, nullptr);
  /// Set if the construct was met earlier, and has waited in a task of libgomp.
  std::optional<ConstructTask> Created{};
  std::vector<AssignedScalar> Scalars = takeAssignedScalars();
};

/// Real makes libgomp's call, with the items that it is given.
void runConstruct(const ConstructCall &Call,
                  FunctionRef<void(const MapArrays &)> Real);

/// For the innermost data region of this model that the thread has started.
void endRegion(Model Of, Address Caller, FunctionRef<void()> Real);

} // namespace ompxray::gomp
