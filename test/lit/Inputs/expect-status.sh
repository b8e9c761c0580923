#!/usr/bin/env bash
# Usage: expect-status.sh STATUS|any COMMAND...
# "any" is for programs with a bug, which crash on one device and not another.
wanted=$1
shift
ulimit -c 0
"$@"
status=$?
[[ $wanted == any || $status -eq $wanted ]] && exit 0
echo "exit status $status, wanted $wanted" >&2
exit 1
