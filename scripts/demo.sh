#!/usr/bin/env bash
# Installs what is missing, builds, and runs three programs with mapping bugs on a
# CPU device. ompxray names the bugs of two, one of them OpenACC, and mends the third.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh
PATH=$PWD/build/bin:$PATH
flags=(-g -O1 -fopenmp "-fopenmp-targets=$(clang-19 -dumpmachine)" "-Wl,-rpath,/usr/lib/llvm-19/lib")
show() {
  printf '\n$ %s\n' "$*"
  "$@" 2>&1
}

clang++-19 "${flags[@]}" examples/hydro.cpp -o build/hydro
show build/hydro
show ompxray build/hydro

mkdir -p build/demo
show ompxray-cc gfortran -g -fopenacc examples/wave.f90 -o build/demo/wave
show build/demo/wave

cp examples/heat.c build/demo
cd build/demo
show ompxray-fix --build "ompxray-cc clang-19 ${flags[*]} heat.c -o heat" --run ./heat
show ompxray --fail-on=warning ./heat
