#!/usr/bin/env bash
# Runs a compiler for an AMD GPU, and again for the CPU device. The second run makes
# OUTPUT.twin, from the twins of its inputs, and the test double of HSA runs its kernels.
# Usage: compile.sh CPU_TRIPLE COMPILER ARGUMENTS...
set -euo pipefail
twin=() previous=
for word in "${@:2}"; do
  case $word in
  --offload-arch=gfx*) twin+=("-fopenmp-targets=$1") ;;
  --rocm-*) ;;
  *) if [[ $previous == -o || -e $word.twin ]]; then twin+=("$word.twin"); else twin+=("$word"); fi ;;
  esac
  previous=$word
done
"${@:2}"
exec "${twin[@]}"
