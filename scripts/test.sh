#!/usr/bin/env bash
# Installs what is missing, builds, and runs all the tests that need no GPU.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build test
scripts/build.sh -DOMPXRAY_BUILD_TESTS=ON -DOMPXRAY_WERROR=ON
scripts/prepare-llvm22.sh
ctest --test-dir build --verbose
