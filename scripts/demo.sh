#!/usr/bin/env bash
# Installs what is missing, builds, and runs a program with a mapping bug on
# LLVM's CPU offload device: alone, under ompxray, and corrected.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh
compile() {
  clang++-19 -g -O1 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
    -Wl,-rpath,/usr/lib/llvm-19/lib examples/hydro.cpp "$@"
}
compile -o build/hydro
compile -o build/hydro-fixed -DFIXED

for command in build/hydro "build/bin/ompxray build/hydro" \
  "build/bin/ompxray build/hydro-fixed"; do
  printf '\n$ %s\n' "$command"
  $command 2>&1
done
