"""Run one job stream on stock Slurm and on motley, side by side."""

import argparse
import csv
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from demo_stream import Cluster, StreamError, read_jobs, run_stream, side_by_side

TYPES = ("gpu", "cpu", "bigmem")
NODES_PER_TYPE = 4
# Invented programs, and their usual seconds on each type.
PROGRAMS = {
    "train": (3, 18, 24),
    "render": (4, 8, 12),
    "simulate": (10, 4, 12),
    "assemble": (16, 12, 4),
}
TIME_LIMIT = 120
LOAD = 0.9  # of what the cluster completes when placement ignores the program


def mean_seconds(column: int) -> float:
    return fmean(seconds[column] for seconds in PROGRAMS.values())


def write_cluster(path: Path) -> None:
    """Weights put the fastest type first: the best that stock Slurm can be told."""
    fastest_first = sorted(range(len(TYPES)), key=mean_seconds)
    path.write_text("".join(
        f"NodeName={TYPES[column]}[1-{NODES_PER_TYPE}] CPUs=1 Features={TYPES[column]} "
        f"Weight={weight}\n" for weight, column in enumerate(fastest_first, 1)))


def write_jobs(path: Path, seed: int, seconds: float) -> None:
    rng = random.Random(seed)
    rate = LOAD * sum(NODES_PER_TYPE / mean_seconds(column) for column in range(len(TYPES)))
    arrivals = sorted(rng.uniform(0, seconds) for _ in range(max(1, round(rate * seconds))))
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["job", "user", "name", "submit", "nodes", "time_limit",
                         *(f"run:{name}" for name in TYPES)])
        for number, submit in enumerate(arrivals, 1):
            program = rng.choice(list(PROGRAMS))
            size = rng.lognormvariate(0, 0.15)
            writer.writerow([number, "demo", f"{program}_{number}", f"{submit:.2f}", 1, TIME_LIMIT,
                             *(f"{size * usual:.2f}" for usual in PROGRAMS[program])])


def print_setting(job_count: int, seconds: float) -> None:
    print(f"Two private Slurm clusters, each with {NODES_PER_TYPE} nodes of {len(TYPES)} types, "
          f"get the same\n{job_count} jobs over {seconds:.0f} s. A job sleeps for about this long:\n")
    print(f"  {'':10}" + "".join(f"{name:>8}" for name in TYPES))
    for program, usual in PROGRAMS.items():
        print(f"  {program:10}" + "".join(f"{value:>6} s" for value in usual))
    print("\nNeither is told this table. Stock Slurm has its Weights set fastest first;\n"
          "motley starts with an empty history.\n")
    print(f"{'':16}{'stock':>24}{'motley':>24}")
    print(f"{'time':>6}{'submitted':>10}" + f"{'waiting':>11}{'running':>8}{'done':>5}" * 2,
          flush=True)


def print_progress(clusters: Sequence[Cluster], now: float, submitted: int) -> None:
    print(f"{now:4.0f} s{submitted:10}" + "".join(
        f"{cluster.count('PENDING'):11}{cluster.count('RUNNING'):8}{len(cluster.turnarounds()):5}"
        for cluster in clusters), flush=True)


def print_result(stock: Cluster, motley: Cluster) -> None:
    before, after = fmean(stock.turnarounds()), fmean(motley.turnarounds())
    print("\nMean turnaround, from submission to end:\n")
    print(f"  stock  {before:6.1f} s")
    print(f"  motley {after:6.1f} s  ({after / before - 1:+.0%})")
    print("\nWhat motley learned (motley status):\n", flush=True)
    print(motley.run("motley", "status"), end="")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the stream (default: 1)")
    parser.add_argument("--seconds", type=float, default=150,
                        help="how long jobs keep arriving (default: 150)")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="motley-demo-") as folder:
        slurm_conf, jobs_csv = Path(folder, "slurm.conf"), Path(folder, "jobs.csv")
        write_cluster(slurm_conf)
        write_jobs(jobs_csv, args.seed, args.seconds)
        jobs = read_jobs(jobs_csv)
        with side_by_side(slurm_conf) as clusters:
            print_setting(len(jobs), args.seconds)
            run_stream(jobs, clusters, lambda now, count: print_progress(clusters, now, count))
            print_result(*clusters)


if __name__ == "__main__":
    try:
        main()
    except StreamError as error:
        sys.exit(f"demo: {error}")
