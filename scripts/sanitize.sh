#!/usr/bin/env bash
# Builds ompxray with AddressSanitizer and UBSan, and with ThreadSanitizer, and
# runs under each the programs that the lit suites on LLVM 19 have compiled.
set -euo pipefail
cd "$(dirname "$0")/.."

# Usage: build FOLDER SANITIZERS TARGETS...
build() {
  cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-19 \
    -DCMAKE_CXX_COMPILER=clang++-19 -DOMPXRAY_LLVM_MAJORS= -DOMPXRAY_BUILD_TESTS=ON \
    "-DOMPXRAY_SANITIZERS=$2"
  cmake --build "build/$1" --target "${@:3}"
  mkdir -p "build/$1/bin" && cp build/bin/ompxray{,-report} "build/$1/bin"
}
lit() {
  python3 /usr/lib/llvm-19/build/utils/lit/lit.py -sv --no-progress-bar --param phase=run \
    --param "sanitizer=$1" "${@:2}"
}

build address address,undefined,fuzzer-no-link ompxray test/all
LSAN_OPTIONS=suppressions=test/unit/leaks.supp RC_PARAMS=seed=1 build/address/bin/ompxray-unit-tests
lit address test/lit/{access,api,lifetime,members,pointers,races,reporting,tables,waste}

build thread thread ompxray
lit thread test/lit/{stress,api,pointers/threads.c}
