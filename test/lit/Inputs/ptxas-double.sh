#!/usr/bin/env bash
# A test double of ptxas: prints the PTX that it is given, and makes an empty file of it.
set -euo pipefail
while (($#)); do
  case $1 in
  --output-file) : >"$2" ;;
  *.s) cat "$1" ;;
  esac
  shift
done
