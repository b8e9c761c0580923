#!/usr/bin/env bash
# Installs conda-forge's GCC 16 as build/gcc16. The next build makes a plugin for it.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ -e build/gcc16/bin/gfortran ]] && exit 0
if ! command -v micromamba >/dev/null; then
  echo "GCC 16 is NOT tested: micromamba is not installed"
  exit 0
fi
micromamba create -q -y -p "$PWD/build/gcc16" -c conda-forge {gcc,gxx,gfortran}=16
