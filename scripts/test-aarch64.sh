#!/usr/bin/env bash
# On x86-64: builds ompxray for aarch64, and runs lit tests with it under qemu. The
# compilers and their plugins stay native. It needs the build of test.sh.
# Usage: test-aarch64.sh [LIT_ARGUMENTS]
set -euo pipefail
cd "$(dirname "$0")/.."
# What depends most on the processor: stacks, signals, fibers, vectors and both plugins.
(($#)) || set -- test/lit/{crashes,teams,lifetime,races/{exact,kernels,no-twin}.c} \
  test/lit/access/{endless,large-results,nowait,out-of-section,scalable-vectors,signed-returns}.c \
  test/lit/access/{uninitialized.c,stale-host.cpp,lost-result.F90} test/lit/pointers/captures.cpp \
  test/lit/gcc/{plain.c,openacc.F90}

scripts/prepare-aarch64.sh
sysroot=$PWD/build/arm64/sysroot
configure=(cmake -S . -G Ninja --log-level=WARNING -DOMPXRAY_WERROR=ON
  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19)
PKG_CONFIG_SYSROOT_DIR=$sysroot \
  PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig \
  "${configure[@]}" -B build/aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  "-DCMAKE_SYSROOT=$sysroot" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,INCLUDE,LIBRARY}=ONLY \
  -DCMAKE_{C,CXX}_COMPILER_TARGET=aarch64-linux-gnu -DCMAKE_{EXE,SHARED,MODULE}_LINKER_FLAGS=-fuse-ld=lld \
  -DCMAKE_CXX_FLAGS_RELEASE=-O1
"${configure[@]}" -B build/arm64/plugin -DOMPXRAY_LLVM_MAJORS= \
  -DOMPXRAY_GCC_COMPILERS=aarch64-linux-gnu-gcc-12
cmake --build build/aarch64 --target ompxray-launcher ompxray-cc-with-parts ompxray-{report,fix}
cmake --build build/arm64/plugin --target src/compiler/gcc/all
ln -sfr build/lib/ompxray/llvm19 build/arm64/plugin/lib/ompxray/gcc* build/aarch64/lib/ompxray

scripts/with-qemu.sh python3 /usr/lib/llvm-19/build/utils/lit/lit.py -sv --no-progress-bar \
  --param build=build/aarch64 --param "sysroot=$sysroot" "$@"
