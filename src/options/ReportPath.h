// Turns the path of a report option into this process's file.
#pragma once

#include <string>
#include <string_view>

namespace ompxray {

/// Replaces %p with the process id, %r with the MPI rank (0 outside MPI) and
/// %% with %.
std::string expandReportPath(std::string_view Pattern);

/// Whether Pattern has %p or %r, for that Letter.
bool hasPlaceholder(std::string_view Pattern, char Letter);

} // namespace ompxray
