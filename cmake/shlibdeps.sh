#!/usr/bin/env bash
# dpkg-shlibdeps without ompxray-outline. Each copy of that needs one version of clang's
# library, which whoever compiles with that version has, so the package need not.
kept=()
for word in "$@"; do
  [[ $word == */ompxray-outline ]] || kept+=("$word")
done
exec dpkg-shlibdeps "${kept[@]}"
