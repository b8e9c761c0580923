#!/usr/bin/env bash
# Unpacks packages of any Debian suite and architecture into a folder, and changes nothing
# outside that and build/apt. A name that ends in + brings its dependencies.
# Usage: unpack-debian.sh SUITE ARCHITECTURE FOLDER PACKAGE...
set -euo pipefail
suite=$1 architecture=$2 root=$(realpath -m "$3")
cd "$(dirname "$0")/.."

state=$PWD/build/apt/$suite-$architecture
private_apt() {
  apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=- \
    -o "Dir::State::lists=$state/lists" -o "Dir::State::status=$state/status" \
    -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)" \
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" "$@"
}

# shellcheck disable=SC2016 # The variable is apt's.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p)
[[ $suite != *-security ]] || mirror=${mirror%/}-security
mkdir -p "$root" "$state"/{lists,cache/archives}/partial
: >"$state/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
  >"$state/sources.list"
private_apt update

alone=() with_dependencies=()
for package in "${@:4}"; do
  if [[ $package == *+ ]]; then with_dependencies+=("${package%+}"); else alone+=("$package"); fi
done
private_apt install -y --download-only --no-install-recommends "${with_dependencies[@]}"
cd "$state/cache/archives"
((${#alone[@]} == 0)) || private_apt download "${alone[@]}"
for package in *.deb; do
  dpkg-deb --fsys-tarfile "$package" | tar -x -C "$root"
  rm "$package"
done
