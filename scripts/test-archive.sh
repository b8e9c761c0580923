#!/usr/bin/env bash
# Does what a cluster's user would. With no root, it builds the archive from conda-forge's
# compiler, libraries and LLVM headers, and unpacks it elsewhere. That copy must name and
# mend bugs with Debian's clang, and name one in a root that has only glibc 2.28.
set -euo pipefail
cd "$(dirname "$0")/.."
if ! command -v micromamba >/dev/null; then
  echo "The archive is NOT tested: micromamba is not installed"
  exit 0
fi

scripts/install-packages.sh build unstable
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/sources"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/sources"
# Debian 11's libgomp is the only offload runtime at hand that glibc 2.28 can load.
scripts/unpack-debian.sh bullseye amd64 "$work/debian11" libgomp1
as_user=()
if ((EUID == 0)); then
  chown -R nobody "$work"
  as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi
cd "$work"
user() { "${as_user[@]}" env "HOME=$work" "$@"; }
expect() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { printf 'No "%s" from %s:\n%s\n' "$1" "${*:2}" "$output" && exit 1; }
}

# Unoptimized, it builds in half the time.
user CMAKE_BUILD_TYPE=None sources/scripts/archive.sh made 19 >made.log 2>&1 || { tail -n 60 made.log && exit 1; }
sed -n '/^-- ompxray .* for /,/^-- Configuring/p' made.log
user mkdir -p root/opt/ompxray
user tar -xf made/ompxray-*.tar.xz -C root/opt/ompxray --strip-components=1
ompxray=$work/root/opt/ompxray

mapfile -t binaries < <(grep -rlaP '^\x7fELF' "$ompxray"/{bin,lib} --exclude='*.a')
unwanted=$({
  objdump -p "${binaries[@]}" | awk '$1 ~ /NEEDED|R(UN)?PATH/ { print $2 }' |
    grep -vE '^(lib(c|m|dl|rt|pthread|gcc_s|clang-cpp|LLVM)\.so|ld-linux)'
  objdump -T "${binaries[@]}" | grep -oE '\b(GLIBC_2\.(29|[3-9][0-9])|GCC_([89]|1[0-9])\.|GLIBCXX|CXXABI)'
} | sort -u) || true
[[ -z $unwanted ]] || { echo "RHEL 8 may lack: $unwanted" && exit 1; }

tools=$work/made/tools
user "$tools"/bin/*-conda-linux-gnu-gcc -g -fopenacc sources/test/lit/Inputs/overrun.c -o root/overrun
user cp -r "$tools"/*-conda-linux-gnu/sysroot/lib64 root
user cp -L "$tools/lib/libgcc_s.so.1" debian11/usr/lib/*/libgomp.so.1 root/lib64
user mkdir root/{proc,tmp,dev}
mv made made.gone
in_root() { user unshare -Urm sh -c 'mount -R /proc root/proc && mount -R /dev root/dev && exec /usr/sbin/chroot root "$@"' - "$@"; }
expect 'release version 2.28' in_root /lib64/libc.so.6
expect 'is 520 bytes' in_root /opt/ompxray/bin/ompxray /overrun

PATH=$ompxray/bin:$PATH
flags="-g -fopenmp -fopenmp-targets=$(clang-19 -dumpmachine) -Wl,-rpath,/usr/lib/llvm-19/lib"
user cp sources/examples/{heat.c,hydro.cpp} .
user sh -c "clang++-19 $flags hydro.cpp -o hydro"
expect 'body.pressure = 0x' user ompxray ./hydro
expect 'ompxray: fixed: temp[32]' user ompxray-fix --build "ompxray-cc clang-19 $flags heat.c -o heat" --run ./heat
expect 'no errors or warnings' user ./heat
echo "The archive works with Debian's clang, and with glibc 2.28"
