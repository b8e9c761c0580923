#!/usr/bin/env bash
# Runs a command such that aarch64 programs start under qemu, as if they were native. Only
# the command sees that, since it gets namespaces of its own. That needs Linux 6.7.
# Usage: with-qemu.sh COMMAND...
set -euo pipefail
arm64=$(realpath "$(dirname "$0")/../build/arm64")

if [[ ${QEMU_LD_PREFIX:-} != "$arm64/sysroot" ]]; then
  QEMU_LD_PREFIX=$arm64/sysroot exec unshare --user --map-root-user --mount "$0" "$@"
fi
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
# The kernel reads the escapes: ELF's magic for 64 bits, and at byte 18 the machine 183.
skipped=$(printf '\\x00%.0s' {1..13})
printf ':aarch64:M::%s:%s:%s:P' '\x7fELF\x02'"$skipped"'\xb7' '\xff\xff\xff\xff\xff'"$skipped"'\xff' \
  "$arm64/qemu/usr/bin/qemu-aarch64" >/proc/sys/fs/binfmt_misc/register
exec "$@"
