#!/usr/bin/env bash
# Lets ompxray-fix port a copy of some sources, by a run with no argument. Prints the changed
# lines, what it says, and its exit status. With one argument, which takes other ways, the
# result must then print what the host alone does, and have no finding.
# PORT_RUN has one more command to run for the proof.
# Usage: port.sh OMPXRAY FOLDER SOURCE... -- COMPILER...
set -euo pipefail
ompxray=$1 folder=$2
shift 2
rm -rf "$folder"
mkdir -p "$folder/old" "$folder/new"
units=()
while [[ $1 != -- ]]; do
  cp "$1" "$folder/old"
  cp "$1" "$folder/new"
  [[ $1 == *.h ]] || units+=("${1##*/}")
  shift
done
shift
cd "$folder/new"
options=(${PORT_RUN:+--run "$PORT_RUN"})
status=0
"$ompxray-fix" --port --build "$(printf '%q ' "$@" "${units[@]}") -o program" --run ./program \
  "${options[@]}" 2>../verdicts.txt || status=$?
for file in ../old/*; do
  { diff -U0 "$file" "${file##*/}" || true; } | { grep '^[-+][^-+]' || true; }
done
cat ../verdicts.txt
echo "status $status"
OMP_TARGET_OFFLOAD=disabled ./program other >../expected.txt 2>/dev/null
"$ompxray" --fail-on=warning --fail-unchecked=on ./program other >../printed.txt
cmp ../expected.txt ../printed.txt
echo "right on another input"
