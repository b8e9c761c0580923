#!/usr/bin/env bash
# Measures ompxray's cost on the CPU device. Arguments name workloads.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh >/dev/null
clang++-19 -std=c++17 -g -O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
  -Wl,-rpath,/usr/lib/llvm-19/lib test/bench/workloads.cpp -o build/workloads
python3 test/bench/compare.py build/bin/ompxray build/workloads "$@"
