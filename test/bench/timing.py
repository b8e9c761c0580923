"""Runs a benchmark program once."""

import os
import shutil
import subprocess
import time


def output_of(command: list[str]) -> str:
    environment = {"OMP_NUM_THREADS": "1", **os.environ, "OMP_TARGET_OFFLOAD": "mandatory"}
    return subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL, text=True)


def printed_by(command: list[str]) -> float:
    return float(output_of(command))


def milliseconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    output_of(command)
    return (time.perf_counter() - start) * 1000


def sanitizer() -> list[str]:
    """The command that runs a program under compute-sanitizer; empty if there is none."""
    found = shutil.which("compute-sanitizer")
    return [found, "--log-file", "/dev/null"] if found else []
