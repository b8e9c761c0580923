#!/usr/bin/env bash
# Builds ompxray with AddressSanitizer and UBSan, and with ThreadSanitizer, and
# runs under each the programs that test.sh has compiled.
set -euo pipefail
cd "$(dirname "$0")/.."

build() {
  cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-19 \
    -DCMAKE_CXX_COMPILER=clang++-19 -DOMPXRAY_LLVM_MAJORS= "-DOMPXRAY_SANITIZERS=$2" "${@:3}"
  cmake --build "build/$1"
}
lit() {
  python3 /usr/lib/llvm-19/build/utils/lit/lit.py -sv --no-progress-bar --param phase=run \
    --param "sanitizer=$1" "${@:2}"
}

build address address,undefined,fuzzer-no-link -DOMPXRAY_BUILD_TESTS=ON
RC_PARAMS=seed=1 build/address/bin/ompxray-unit-tests
lit address test/lit/{access,api,lifetime,members,pointers,reporting,stress,tables}

build thread thread
lit thread test/lit/{stress,api,pointers/threads.c}
