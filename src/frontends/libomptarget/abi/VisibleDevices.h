// Pairs OpenMP's AMD GPUs with HIP's.
#pragma once

namespace ompxray {

/// HIP's number for the GPU that HSA lists at Index, or -1 if the environment
/// hides it from HIP alone.
int hipOrdinalOf(int Index);

} // namespace ompxray
