#!/usr/bin/env bash
# Unpacks the libraries that clang links into code for AMD's GPUs as build/amdgcn. They
# come from Debian 13, since 12's lack gfx942.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ -e build/amdgcn ]] && exit 0
scripts/install-packages.sh unstable
scripts/unpack-debian.sh trixie amd64 build/rocm rocm-device-libs-17
mkdir build/amdgcn
ln -sr build/rocm/usr/lib/llvm-17/lib/clang/17/amdgcn/bitcode build/amdgcn/bitcode
