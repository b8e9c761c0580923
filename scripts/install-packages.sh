#!/usr/bin/env bash
# Installs the Debian packages that are missing for the given purposes.
# Usage: install-packages.sh build|test|lint|unstable|aarch64...
set -euo pipefail

packages=()
for purpose in "$@"; do
  case $purpose in
  build)
    packages+=(cmake ninja-build pkg-config g++ clang-19 clang-tools-19
      libomp-19-dev llvm-19-dev libdw-dev libfmt-dev nlohmann-json3-dev libcli11-dev
      libclang-19-dev libxxhash-dev help2man
      gfortran gcc-12-plugin-dev libgmp-dev libmpc-dev)
    ;;
  test)
    packages+=(python3 llvm-19 llvm-19-tools catch2 librapidcheck-dev flang-19
      libjemalloc2 libclang-rt-19-dev gdb libamdhip64-dev libhsa-runtime-dev
      environment-modules rocm-device-libs lld-19
      clang-22 clang-tools-22 liboffload-22-dev llvm-22 llvm-22-dev libclang-22-dev flang-22
      git make patch procps file dpkg-dev openmpi-bin libopenmpi-dev mpich libmpich-dev)
    ;;
  lint)
    packages+=(git clang-format-19 clang-tidy-19 shellcheck flake8 mypy)
    ;;
  unstable)
    packages+=(debian-archive-keyring patchelf)
    ;;
  aarch64)
    packages+=(debian-archive-keyring {g++,gfortran}-12-aarch64-linux-gnu
      gcc-12-plugin-dev-aarch64-linux-gnu)
    ;;
  *)
    echo "unknown purpose '$purpose'; the purposes are build, test, lint, unstable, aarch64" >&2
    exit 2
    ;;
  esac
done

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian, so nothing is installed. Needed: ${packages[*]}" >&2
  exit 0
fi

confirm_removal() {
  echo "Debian allows one libomp at a time, so LLVM 19's replaces: $1" >&2
  [[ -t 0 ]] || return 0
  echo "To remove nothing, answer no, and build as \"Without root\" in docs/installing.md says." >&2
  local answer=
  read -r -p "Replace them? [y/N] " answer || true
  [[ ${answer,,} =~ ^y(es)?$ ]] && return 0
  echo "Nothing was installed or removed." >&2
  exit 1
}

# Debian 12 has LLVM 22 only among its security updates, which debootstrap leaves out. They
# then count for this one installation, and the system's list of sources stays as it is.
add_security_updates() {
  local mirror
  # shellcheck disable=SC2016 # The variable is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' | sed -n 1p)
  sources=$(mktemp -d)
  trap 'rm -rf "$sources"' EXIT
  cp -r /etc/apt/sources.list.d/. "$sources"
  echo "deb ${mirror%/}-security bookworm-security main" >"$sources/security-for-ompxray.list"
  apt+=(-o "Dir::Etc::sourceparts=$sources")
  "${as_root[@]}" "${apt[@]}" update
}

apt=(apt-get -qq)
as_root=()
[[ $EUID -eq 0 ]] || as_root=(sudo)

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) || true
  [[ $status == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  echo "Installing ${missing[*]}"
  "${as_root[@]}" "${apt[@]}" update
  if [[ " ${missing[*]}" == *-22* ]] && ! apt-cache show clang-22 &>/dev/null; then
    add_security_updates
  fi
  install=("${apt[@]}" install -y --no-install-recommends "${missing[@]}")
  # Debian allows one version of libomp at a time. Nothing else may be removed.
  replaced=()
  for package in $("${install[@]}" --simulate | awk '$1 == "Remv" { print $2 }'); do
    if [[ $package != libomp* ]]; then
      echo "That would remove $package, so nothing is installed." >&2
      exit 1
    fi
    replaced+=("$package")
  done
  ((${#replaced[@]} == 0)) || confirm_removal "${replaced[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" >/dev/null
fi
