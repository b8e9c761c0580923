#!/usr/bin/env bash
# Debian's libomp-22-dev conflicts with libomp-19-dev, so LLVM 22 gets its omp.h
# and a libomp.so (a link to 19's library) from build/llvm22 instead.
set -euo pipefail
cd "$(dirname "$0")/.."

prefix=$PWD/build/llvm22
[[ -e $prefix/include/omp.h ]] && exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
scripts/unpack-debian.sh bookworm-security "$(dpkg --print-architecture)" "$scratch/files" libomp-22-dev
mkdir -p "$prefix/include" "$prefix/lib"
ln -sf /usr/lib/llvm-19/lib/libomp.so.5 "$prefix/lib/libomp.so"
find "$scratch/files" -type f \( -name 'omp*.h' -o -name '*.mod' \) \
  -exec cp -t "$prefix/include" {} +
