#!/usr/bin/env bash
# Runs each fuzz target from a fixed seed. It needs the build of sanitize.sh.
# Usage: fuzz.sh [RUNS]
set -euo pipefail
cd "$(dirname "$0")/.."

corpus=build/address/corpus
rm -rf $corpus
cp -r test/fuzz/seeds $corpus
mkdir $corpus/{codeobjects,offloadentries}
clang++-19 -O1 -gline-tables-only --offload-arch=gfx908 --rocm-path=/usr -nogpulib -nogpuinc \
  --cuda-device-only -mcode-object-version=4 -c -x hip - -o $corpus/codeobjects/bundle \
  <<<'__attribute__((global)) void scale(float *data, int n) { data[n] = 1; }'
clang-offload-bundler-19 --unbundle --type=o --targets=hipv4-amdgcn-amd-amdhsa--gfx908 \
  --input=$corpus/codeobjects/bundle --output=$corpus/codeobjects/elf

for target in build/address/bin/fuzz-*; do
  "$target" -seed=1 "-runs=${1:-30000}" -timeout=10 -artifact_prefix=build/address/ \
    "$corpus/${target##*fuzz-}" >build/address/fuzz.log 2>&1 ||
    { tail -n 60 build/address/fuzz.log; exit 1; }
  echo "${target##*/}: $(tail -n 1 build/address/fuzz.log)"
done
