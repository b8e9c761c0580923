#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests that need no GPU. It prints a
# line for each suite, and details only on failure.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build test
echo "Building"
log=$(scripts/build.sh -DOMPXRAY_BUILD_TESTS=ON -DOMPXRAY_WERROR=ON 2>&1) || {
  echo "$log"
  exit 1
}
scripts/prepare-llvm22.sh
ctest --test-dir build --output-on-failure --no-tests=error | sed -u '/^ *Start *[0-9]*: /d'
