#!/usr/bin/env bash
# Lets ompxray-fix mend a copy of a source file. Prints the changed lines, what it says, and
# its exit status. PROVE_OPTIONS has more options for it.
# Usage: prove.sh OMPXRAY FOLDER SOURCE COMPILER...
set -euo pipefail
ompxray=$1 folder=$2 source=$3
shift 3
rm -rf "$folder"
mkdir -p "$folder"
cp "$source" "$folder"
cd "$folder"
read -ra options <<<"${PROVE_OPTIONS:-}"
status=0
"$ompxray-fix" --build "$(printf '%q ' "$@" "${source##*/}") -o program" --run ./program \
  "${options[@]}" 2>verdicts.txt || status=$?
{ diff -U0 "$source" "${source##*/}" || true; } | { grep '^[-+][^-+]' || true; }
cat verdicts.txt
echo "status $status"
