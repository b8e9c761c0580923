#!/usr/bin/env bash
# Builds and runs a copy of a source file, applies its fixes, and builds and runs it again.
# Prints the changed lines and what ompxray-report says, then the second run's output.
# Usage: mend.sh OMPXRAY FOLDER SOURCE COMPILER...
set -euo pipefail
ompxray=$1 folder=$2 source=$3
shift 3
rm -rf "$folder"
mkdir -p "$folder"
cp "$source" "$folder"
cd "$folder"
"$@" "${source##*/}" -o program
"$ompxray" --json=run.json ./program >first.txt 2>&1 || true
"$ompxray-report" --diff --fix run.json 2>verdicts.txt | { grep '^[-+][^-+]' || true; }
cat verdicts.txt
if ! cmp -s "$source" "${source##*/}"; then
  "$@" "${source##*/}" -o program
  "$ompxray" ./program 2>&1
fi
