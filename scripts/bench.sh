#!/usr/bin/env bash
# Measures ompxray's cost on the CPU device.
# Usage: bench.sh [rebuilt | merge] [WORKLOADS]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh >/dev/null
compile=(clang++-19 -std=c++17 -g -O2 -fopenmp "-fopenmp-targets=$(clang-19 -dumpmachine)"
  "-Wl,-rpath,/usr/lib/llvm-19/lib")
mkdir -p build/bench
if [[ ${1:-} == rebuilt ]]; then
  "${compile[@]}" test/bench/kernels.cpp -o build/bench/kernels
  build/bin/ompxray-cc "${compile[@]}" test/bench/kernels.cpp -o build/bench/kernels-rebuilt
  python3 test/bench/compare_rebuilt.py build/bin/ompxray build/bench/kernels{,-rebuilt} \
    --elements $((1 << 23)) "${@:2}"
else
  for name in workloads programs; do
    "${compile[@]}" test/bench/$name.cpp -o build/bench/$name
  done
  if [[ ${1:-} == merge ]]; then
    python3 test/bench/merge.py build/bin/ompxray build/bench/workloads
  else
    python3 test/bench/compare.py build/bin/ompxray build/bench "$@"
  fi
fi
