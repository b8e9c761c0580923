"""Times each workload with and without ompxray, in alternating runs."""

import argparse
import os
import statistics
import subprocess


def measure(command: list[str]) -> float:
    environment = {**os.environ, "OMP_TARGET_OFFLOAD": "mandatory", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return float(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launcher")
    parser.add_argument("program")
    parser.add_argument("workloads", nargs="*")
    parser.add_argument("--pairs", type=int, default=15)
    args = parser.parse_intermixed_args()

    print(f"{'workload':<12}{'stock ns':>12}{'ompxray ns':>12}  median ratio (quartiles)")
    for name in args.workloads or subprocess.check_output([args.program], text=True).split():
        plain = [args.program, name]
        pairs = [(measure(plain), measure([args.launcher, *plain])) for _ in range(args.pairs)]
        stock, checked = map(statistics.median, zip(*pairs))
        low, ratio, high = statistics.quantiles([ours / theirs for theirs, ours in pairs])
        print(f"{name:<12}{stock:>12.1f}{checked:>12.1f}  {ratio:.3f} ({low:.3f} to {high:.3f})",
              flush=True)
    if not args.workloads:
        growth = measure([args.launcher, args.program, "growth"])
        print(f"peak memory after 10,000,000 map cycles: {growth:.3f} times that after 100,000")


if __name__ == "__main__":
    main()
