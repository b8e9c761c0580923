"""Times each kernel as the compiler builds it and as ompxray-cc does, in alternating runs."""

import argparse
import statistics

from timing import printed_by, sanitizer

WORKLOADS = ["triad", "stencil", "lookup", "write-once", "reductions", "one-element", "map-launch",
             "map-among-many", "host-lookup", "host-stencil", "host-columns", "host-sort"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launcher")
    parser.add_argument("plain")
    parser.add_argument("rebuilt")
    parser.add_argument("workloads", nargs="*", default=WORKLOADS)
    parser.add_argument("--elements", default=str(2**26))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--sanitizer", action="store_true", help="also run compute-sanitizer")
    args = parser.parse_intermixed_args()

    tools = {level: [args.launcher, f"--access={level}", args.rebuilt]
             for level in ("bounds", "all")}
    if args.sanitizer and sanitizer():
        tools["memcheck"] = [*sanitizer(), args.plain]
    print(f"{'workload':<16}{'stock ns':>12}" + "".join(f"{name:>10}" for name in tools))
    for name in args.workloads:
        work = [name, args.elements]
        rounds = [[printed_by([*command, *work]) for command in ([args.plain], *tools.values())]
                  for _ in range(args.rounds)]
        ratios = [statistics.median(times[column] / times[0] for times in rounds)
                  for column in range(1, len(tools) + 1)]
        print(f"{name:<16}{statistics.median(times[0] for times in rounds):>12.4f}"
              + "".join(f"{ratio:>10.2f}" for ratio in ratios), flush=True)


if __name__ == "__main__":
    main()
