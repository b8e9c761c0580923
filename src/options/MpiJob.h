// This process's place in a job of Open MPI, MPICH, PMIx, Flux, PALS or Slurm.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ompxray {

/// Empty outside a job.
std::optional<std::int64_t> mpiRank();

/// Whether there may be other ranks, and File has changed since the process
/// that starts them began.
bool isInUseByOtherRanks(const std::filesystem::path &File);

} // namespace ompxray
