#!/usr/bin/env bash
# Installs what is missing and builds into build/. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build
if [[ ! -e build/CMakeCache.txt ]]; then
  set -- -G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 "$@"
fi
cmake -S . -B build --log-level=WARNING "$@"
cmake --build build
