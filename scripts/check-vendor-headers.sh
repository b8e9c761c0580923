#!/usr/bin/env bash
# Holds our copies of the vendors' structs against their headers: Debian's for OMPT, HIP
# and HSA, and conda-forge's for each CUDA version.
# Usage: check-vendor-headers.sh [CUDA_VERSION...]
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- 12.6 13.2

scripts/install-packages.sh build test lint unstable
check() {
  clang-tidy-19 --quiet "$1" -- -std=c++20 -Isrc -Wno-invalid-offsetof "${@:2}" \
    2> >(grep -v 'warnings generated' >&2)
}
check test/vendor/HipStructs.cpp -D__HIP_PLATFORM_AMD__
check test/vendor/OmptStructs.cpp
check test/vendor/HsaStructs.cpp
[[ -e build/hsa-headers ]] || scripts/unpack-debian.sh trixie amd64 build/hsa-headers libhsa-runtime-dev
check test/vendor/HsaStructs.cpp -isystem build/hsa-headers/usr/include
echo "The headers of HIP, OMPT, and HSA in ROCm 5 and 6 agree"

if ! command -v micromamba >/dev/null; then
  echo "CUDA's headers are NOT checked: micromamba is not installed"
  exit 0
fi
for version in "$@"; do
  prefix=$PWD/build/cuda-$version
  [[ -d $prefix ]] || micromamba create -q -y -p "$prefix" -c conda-forge --no-deps \
    {cuda-sanitizer-api,cuda-cudart-dev_linux-64}"=$version"
  check test/vendor/CudaStructs.cpp -isystem "$prefix/targets/x86_64-linux/include" \
    -isystem "$prefix/compute-sanitizer/include"
  echo "CUDA $version's headers agree"
done
