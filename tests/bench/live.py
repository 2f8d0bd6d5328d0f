#!/usr/bin/env -S python3 -B
"""Run one stream on real daemons, stock and motley, and compare with its replay."""

import argparse
import csv
import sys
import tempfile
from pathlib import Path
from statistics import fmean

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))

from demo_stream import StreamError, read_jobs, run_stream, side_by_side
from replay import MAKE_WORKLOAD, judge, judge_gain, make_workload, print_header, replay_both

GAIN = 1.7
LIKE_REPLAY = (0.85, 1.15)


def fold_users(path: Path) -> None:
    """A sandbox has one user, so tell the users' programs apart by name instead."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"user": "all", "name": f"{row['user']}-{row['name']}"}
                         for row in rows)


def run_live(jobs_csv: Path, slurm_conf: Path) -> tuple[float, float]:
    """The mean turnaround under stock Slurm and under motley."""
    jobs = read_jobs(jobs_csv)
    print(f"{len(jobs)} jobs arrive over {jobs[-1].submit:.0f} s", flush=True)
    with side_by_side(slurm_conf) as (stock, motley):
        run_stream(jobs, (stock, motley), interval=60,
                   progress=lambda now, count: print(f"{now:5.0f} s: {count} submitted", flush=True))
        return fmean(stock.turnarounds()), fmean(motley.turnarounds())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--jobs", default="300")
    parser.add_argument("--minutes", default="0.15,1.5", help="the range of job lengths")
    args = parser.parse_args()
    if not MAKE_WORKLOAD.exists():
        print(f"live: skipped, {MAKE_WORKLOAD} is absent")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        jobs_csv, slurm_conf = Path(folder, "jobs.csv"), Path(folder, "slurm.conf")
        make_workload(folder, "gavel", "--seed", args.seed, "--jobs", args.jobs, "--users", "3",
                      "--nodes-per-type", "4", "--minutes", args.minutes, "--load", "0.95")
        fold_users(jobs_csv)
        before, after = (run.turnaround for run in replay_both(jobs_csv, "--cluster", slurm_conf))
        stock, motley = run_live(jobs_csv, slurm_conf)
    print_header()
    met = [
        judge_gain("live: mean turnaround", [(stock, motley)], GAIN),
        judge_gain("replay: mean turnaround", [(before, after)]),
        judge("stock's turnaround, live against replay", stock, before, stock / before),
        judge("motley's turnaround, live against replay", motley, after, motley / after,
              *LIKE_REPLAY),
        judge("the gain, live against replay", stock / motley, before / after,
              stock / motley / (before / after), *LIKE_REPLAY),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except StreamError as error:
        sys.exit(f"live: {error}")
