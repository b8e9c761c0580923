"""Times unmodified programs on the stock runtime and under ompxray, in alternating runs."""

import argparse
import statistics
from collections.abc import Callable
from pathlib import Path

from timing import milliseconds_of, printed_by, sanitizer

OPERATIONS = ["launch", "launch:100000", "launch:1000000", "closure", "views", "heap",
              "churn:1", "churn:2", "churn:4", "churn:8", "churn:16"]
PROGRAMS = ["stream", "stencil", "lookup", "solver"]
NATIVE = ["cuda", "cuda-lambda"]
GROWTH = ["cycles", "launches", "warnings"]


class Suite:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.ompxray = [str(args.launcher)]

    def program(self, name: str, *words: str) -> list[str]:
        return [str(self.args.folder / name), *words]

    def pairs(self, measure: Callable[[list[str]], float],
              command: list[str]) -> list[tuple[float, float]]:
        return [(measure(command), measure(self.ompxray + command)) for _ in range(self.args.pairs)]

    def compare(self, name: str, measure: Callable[[list[str]], float], unit: str,
                command: list[str]) -> float:
        pairs = self.pairs(measure, command)
        stock = statistics.median(theirs for theirs, _ in pairs)
        low, ratio, high = statistics.quantiles([ours / theirs for theirs, ours in pairs])
        line = f"{name:<16}{stock:>10.1f} {unit}  ompxray {ratio:.3f} ({low:.3f} to {high:.3f})"
        # The stock runtime's log prints its whole table at each launch.
        if self.args.rivals and name in ["launch", "closure", "churn:1", *PROGRAMS]:
            line += f"  INFO=-1 {measure(['env', 'LIBOMPTARGET_INFO=-1', *command]) / stock:.2f}"
            if self.args.gpu and sanitizer():
                line += f"  compute-sanitizer {measure(sanitizer() + command) / stock:.2f}"
        print(line, flush=True)
        return ratio

    def programs(self) -> None:
        length = str(2**25 if self.args.gpu else 2**20)
        ratios = [self.compare(name, milliseconds_of, "ms", self.program("programs", name, length))
                  for name in PROGRAMS]
        print(f"geometric mean of the programs: {statistics.geometric_mean(ratios):.3f}")

    def start(self) -> None:
        pairs = self.pairs(milliseconds_of, self.program("programs", "start", "0"))
        print(f"start-up: {statistics.median(ours - theirs for theirs, ours in pairs):.1f} ms more")

    def mappings(self) -> None:
        def cost(count: int) -> float:
            command = self.program("workloads", "mappings", str(count))
            return printed_by(self.ompxray + command) - printed_by(command)
        print(f"each of a million mappings: {(cost(10**6) - cost(1)) / 10**6:.0f} bytes more")

    def growth(self, name: str) -> None:
        early, late = (printed_by(self.ompxray + self.program("workloads", name, str(count)))
                       for count in (10**5, 10**7))
        print(f"peak memory after 10,000,000 {name}: {late / early:.3f} times that after 100,000")

    def run(self, name: str) -> None:
        whole = {"programs": self.programs, "start": self.start, "mappings": self.mappings}
        if name in whole:
            whole[name]()
        elif name in GROWTH:
            self.growth(name)
        else:
            file = "native" if name in NATIVE else "workloads"
            self.compare(name, printed_by, "ns", self.program(file, *name.split(":")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launcher")
    parser.add_argument("folder", type=Path, help="where the benchmark programs are")
    parser.add_argument("names", nargs="*", help="what to measure; the default is everything")
    parser.add_argument("--pairs", type=int, default=15)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--no-rivals", dest="rivals", action="store_false",
                        help="leave out LIBOMPTARGET_INFO=-1 and compute-sanitizer")
    args = parser.parse_intermixed_args()

    everything = [*OPERATIONS, "programs", "start", "mappings", *(NATIVE if args.gpu else GROWTH)]
    for name in args.names or everything:
        Suite(args).run(name)


if __name__ == "__main__":
    main()
