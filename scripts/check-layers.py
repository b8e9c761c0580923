#!/usr/bin/env python3
"""Checks that includes and calls in src/ run one way, and that only explain/ words findings.

Usage: check-layers.py BUILD_FOLDER
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "src"
# A folder may use those before it. Each of these is one compile unit.
UNITS = ["support", "options", "source", "model", "symbols", "findings", "events", "checks",
         "checks/access", "checks/waste", "checks/races", "checks/suite", "remedies", "explain",
         "report", "verdict", "offline/outline", "offline/analysis", "offline/flow",
         "offline/fixes",
         "offline/merge", "offline/port", "offline/proof", "runtime",
         "frontends", "frontends/libomptarget/abi", "frontends/native", "frontends/cuda",
         "frontends/hip", "frontends/hsa", "frontends/libomptarget", "frontends/libc",
         "frontends/kokkos", "frontends/rebuilt", "frontends/libgomp", "frontends/gcc", "api"]
PASS = [f"compiler/pass/{part}" for part in
        ("common", "unset", "loops", "fortran", "cpu", "sections", "races", "device", "host")]
LAYERS = [*UNITS, "tools", "compiler/roles", *PASS, "compiler/pass", "compiler/plugin",
          "compiler/gcc", "offline/clang"]
# These run inside the compiler, or link it, and see nothing of the rest.
APART = ("compiler/roles", "compiler/pass", "compiler/plugin", "compiler/gcc", "offline/clang")
WORDLESS = ("events", "checks", "remedies", "frontends")


def layer_of(path: str) -> str:
    """Raises ValueError for a folder that LAYERS lacks."""
    return max((layer for layer in LAYERS if path.startswith(layer + "/")), key=len)


def may_use(user: str, used: str) -> bool:
    for own in APART:
        if user.startswith(own) and not used.startswith((own, "compiler/roles")):
            return False
    if used.startswith("offline") and not user.startswith(("offline", "tools")):
        return False  # The library plans nothing.
    if user.startswith("frontends") and used == "checks":
        return False  # Checks hear of the program through events.
    return LAYERS.index(used) <= LAYERS.index(user)


def faults_in_sources() -> Iterator[str]:
    for file in sorted(SOURCES.glob("*/**/*.*")):
        name = str(file.relative_to(SOURCES))
        layer, text = layer_of(name), file.read_text()
        for header in re.findall(r'^#include "(\w+/.*)"', text, re.MULTILINE):
            if not may_use(layer, layer_of(header)):
                yield f"{name} includes {header}"
        # A table's rows have their sentences.
        if name.startswith(WORDLESS) and file.suffix != ".def":
            code = re.sub(r"//.*", "", text)
            for literal in re.findall(r'"((?:[^"\\\n]|\\.)*)"', code):
                if re.search(r"([a-z]+ ){3}[a-z]", literal):
                    yield f'{name} has a sentence: "{literal}"'


def symbols(unit: Path, kinds: str) -> set[str]:
    listing = subprocess.check_output(["nm", "--demangle", unit], text=True)
    return {line[19:] for line in listing.splitlines()
            if line[17] in kinds and "ompxray::" in line}


def faults_in_objects(build: Path) -> Iterator[str]:
    units = {layer: unit for layer in UNITS
             for unit in build.glob(f"src/CMakeFiles/*/Unity/unity_{layer.replace('/', '-')}_*.o")}
    for layer in set(UNITS) - set(units) - {"frontends"}:
        yield f"{layer} has not been built in {build}"
    owners = {name: layer for layer, unit in units.items() for name in symbols(unit, "TDBR")}
    for layer, unit in units.items():
        for name in sorted(symbols(unit, "U") & owners.keys()):
            if not may_use(layer, owners[name]):
                yield f"{layer} uses {name} of {owners[name]}"


if __name__ == "__main__":
    faults = [*faults_in_sources(), *faults_in_objects(Path(sys.argv[1]))]
    sys.exit("\n".join(faults) or None)
