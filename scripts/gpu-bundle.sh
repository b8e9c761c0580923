#!/usr/bin/env bash
# Builds the tests and benchmarks for a GPU into build/gpu-bundle, which runs on a node
# that has a driver, bash, xz and Python, and no compiler.
# Usage: gpu-bundle.sh CUDA_12_PREFIX [sm_90]   or   gpu-bundle.sh gfx90a
set -euo pipefail
cuda='' architecture=${1:?usage: gpu-bundle.sh CUDA_12_PREFIX [sm_90], or gpu-bundle.sh gfx90a}
[[ $1 == gfx* ]] || cuda=$(realpath "$1") architecture=${2:-sm_90}
cd "$(dirname "$0")/.."

llvm=/usr/lib/llvm-19
bundle=build/gpu-bundle
export LIBRARY_PATH=$llvm/lib
compile=(clang++-19 -std=c++17 -g -O2 -fopenmp "--offload-arch=$architecture")

# What only NVIDIA's GPUs run: CUDA, GCC's kernels and the access checks.
build_for_nvidia() {
  if [[ ! -e $cuda/include/cuda_runtime_api.h ]] ||
    [[ $("$cuda/bin/ptxas" --version) != *'release 12.'* ]]; then
    echo "$cuda needs bin/nvcc and include/ of CUDA 12; see docs/gpus.md" >&2
    exit 2
  fi
  clang-tidy-19 --quiet test/lit/gpu/*.c -- -fopenmp -Wall -Iinclude \
    -Itest/lit/Inputs -isystem "$cuda/include" 2>/dev/null
  find test -name '*.cu' -print0 | xargs -0 -P "$(nproc)" -I {} clang-tidy-19 --quiet {} -- -x cuda \
    --cuda-host-only "--cuda-path=$cuda" -Wno-unknown-cuda-version -Iinclude 2>/dev/null
  # Installed, GCC's offload compiler would take part in every link on this machine.
  [[ -e build/gcc-nvptx ]] || scripts/unpack-debian.sh bookworm amd64 build/gcc-nvptx \
    gcc-12-offload-nvptx nvptx-tools libgomp-plugin-nvptx1
  PATH=$cuda/bin:$PATH
  compile+=("--cuda-path=$cuda" -Wno-unknown-cuda-version)
  build/bin/ompxray-cc "${compile[@]}" test/bench/kernels.cpp -o build/gpu-bench/kernels-rebuilt
  nvcc -std=c++17 -g -O2 "-arch=$architecture" --extended-lambda "-I$cuda/include" \
    "-L$cuda/lib" test/bench/native.cu -o build/gpu-bench/native
}

scripts/install-packages.sh build test lint unstable
scripts/build.sh
rm -rf build/gpu-bench "build/lit/$architecture-llvm19"
mkdir build/gpu-bench
if [[ $cuda ]]; then
  build_for_nvidia
else
  scripts/prepare-amd.sh
  compile+=("--rocm-path=$PWD/build")
fi
python3 $llvm/build/utils/lit/lit.py -sv --no-progress-bar test/lit \
  --param phase=build --param "device=$architecture" --param "cuda=$cuda"
for name in workloads programs kernels; do
  "${compile[@]}" test/bench/$name.cpp -o build/gpu-bench/$name
done

mkdir -p $bundle
# The runtime is large and seldom changes, so it is packed apart, and once.
if [[ ! -e $bundle/runtime.tar.xz ]] || ! grep -qsx "$architecture" $bundle/architecture; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch/runtime"
  LD_LIBRARY_PATH=$llvm/lib ldd build/gpu-bench/workloads build/lib/libompxray.so \
    $llvm/bin/FileCheck |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|gcc_s|stdc\+\+)\.so/ { print $3 }' |
    xargs -n 1 cp -Lf -t "$scratch/runtime"
  [[ -z $cuda ]] || cp -L {,build/gcc-nvptx}/usr/lib/x86_64-linux-gnu/libgomp*.so.1 "$scratch/runtime"
  cp -r $llvm/bin/FileCheck $llvm/build/utils/lit/{lit,lit.py} "$scratch/runtime"
  tar -C "$scratch" -I 'xz -3 -T0' -cf $bundle/runtime.tar.xz runtime
fi
tar -I 'xz -T0 --lzma2=preset=1,dict=32MiB' -cf $bundle/tests.tar.xz test/lit test/bench build/bin/ompxray{,-report} \
  build/lib/*.so* build/lib/ompxray/{*.so,ompxray-stand-in} build/gpu-bench "build/lit/$architecture-llvm19"
echo "$architecture" >$bundle/architecture
cp scripts/run-gpu-bundle.sh $bundle/run.sh
echo "Copy $bundle to the GPU node and start its run.sh."
