#!/usr/bin/env python3
"""Compare motley with stock Slurm in replay, from each job's start and end."""

import argparse
import csv
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

DATA = Path(os.environ["MOTLEY_DATA"])
MAKE_WORKLOAD = DATA / "../tools/make-workload"
TURNAROUND_GAINS = {"gavel": 2.2, "lotaru": 1.3}
WIDTHS = ("1", "1,1,2,4,8")
LOADS = ("0.5", "0.7", "0.85", "1")
TRACES = {
    "KTH": "reference/KTH-SP2-filtered.swf.gz",
    "CTC": "CTC-SP2-1996-3.1-cln.swf.gz",
    "Thunder": "LLNL-Thunder-2007-1.1-cln.swf.gz",
    "MetaCentrum": "metacentrum-wagap-2013.swf.gz",
    "Curie": "CEA-Curie-2011-2.1-cln.swf.gz",
}
PUBLISHED_EASY = {"KTH": 92.6, "CTC": 49.6}  # Gaussier et al. (2015)
MOST_TAIL = 1.3
SLOWDOWN_GAIN = 2
CURIE_SECONDS = 60


@dataclass(frozen=True)
class Figures:
    jobs: int
    turnaround: float
    p99: float
    slowdown: float
    longest_wait: float
    seconds: float  # that the command took


def replay(policy: str, *arguments: str | Path) -> Figures:
    began = time.monotonic()
    done = subprocess.run(["motley", "replay", *arguments, "--policy", policy, "--format", "csv"],
                          capture_output=True, text=True)
    seconds = time.monotonic() - began
    if done.returncode:
        sys.exit(done.stderr or f"motley replay ended with status {done.returncode}")
    jobs = [(float(row["submit"]), float(row["start"]), float(row["end"]))
            for row in csv.DictReader(done.stdout.splitlines())]
    turnarounds = sorted(end - submit for submit, _, end in jobs)
    return Figures(
        len(jobs), fmean(turnarounds), turnarounds[math.ceil(0.99 * len(jobs)) - 1],
        fmean(max(1, (end - submit) / max(end - start, 10)) for submit, start, end in jobs),
        max(start - submit for submit, start, _ in jobs), seconds)


def replay_both(*arguments: str | Path) -> tuple[Figures, Figures]:
    stock, motley = replay("stock", *arguments), replay("motley", *arguments)
    if stock.jobs != motley.jobs:
        sys.exit(f"{arguments[0]}: stock ran {stock.jobs} jobs and motley {motley.jobs}")
    return stock, motley


def make_workload(folder: str | Path, speeds: str, *options: str) -> None:
    subprocess.run([sys.executable, MAKE_WORKLOAD, DATA / "speeds" / f"{speeds}.csv", folder,
                    *options], check=True)


def print_header() -> None:
    print(f"{'':52}{'measured':>12}{'baseline':>12}{'ratio':>8}  target")


def judge(name: str, measured: float, baseline: float, ratio: float,
          least: float = 0, most: float = math.inf) -> bool:
    """Print one row, and return whether its ratio is within the bounds."""
    met = least <= ratio <= most
    target = (f"{least:g} to {most:g}" if least and most < math.inf else
              f">= {least:g}" if least else f"<= {most:g}" if most < math.inf else "")
    verdict = "" if not target else "met" if met else "SHORT"
    print(f"{name:52}{measured:12.1f}{baseline:12.1f}{ratio:8.2f}  {target:14}{verdict}".rstrip(),
          flush=True)
    return met


def judge_gain(name: str, pairs: Sequence[tuple[float, float]], least: float = 0) -> bool:
    """Stock over motley, as a geometric mean."""
    stock, motley = map(geometric_mean, zip(*pairs))
    return judge(f"{name}, gain", motley, stock, stock / motley, least=least)


def judge_tail(name: str, pairs: Sequence[tuple[float, float]]) -> bool:
    """Motley over stock, as a geometric mean."""
    stock, motley = (geometric_mean(max(value, 1) for value in side) for side in zip(*pairs))
    return judge(name, motley, stock, motley / stock, most=MOST_TAIL)


def replay_seeds(pool: ThreadPoolExecutor, seeds: int, speeds: str,
                 *options: str) -> list[tuple[Figures, Figures]]:
    def one(seed: int) -> tuple[Figures, Figures]:
        with tempfile.TemporaryDirectory() as folder:
            make_workload(folder, speeds, "--seed", str(seed), *options)
            return replay_both(Path(folder, "jobs.csv"), "--cluster", Path(folder, "slurm.conf"))

    return list(pool.map(one, range(1, seeds + 1)))


def defaults(pool: ThreadPoolExecutor, seeds: int) -> Iterator[bool]:
    for speeds, target in TURNAROUND_GAINS.items():
        # The gain varies widely with the programs that a seed draws.
        runs = replay_seeds(pool, 10 * seeds, speeds)
        yield judge_gain(f"{speeds}: mean turnaround",
                         [(a.turnaround, b.turnaround) for a, b in runs], target)
        yield judge_tail(f"{speeds}: 99th-percentile turnaround", [(a.p99, b.p99) for a, b in runs])


def loads(pool: ThreadPoolExecutor, seeds: int) -> Iterator[bool]:
    for speeds in TURNAROUND_GAINS:
        for widths in WIDTHS:
            for load in LOADS:
                runs = replay_seeds(pool, seeds, speeds, "--widths", widths, "--load", load)
                pairs = [(a.turnaround, b.turnaround) for a, b in runs]
                yield judge_gain(f"{speeds}, widths {widths}, load {load}: turnaround", pairs, 1)
                yield judge_gain("  its worst seed", [min(pairs, key=lambda p: p[0] / p[1])], 1)


def traces(pool: ThreadPoolExecutor, _seeds: int) -> Iterator[bool]:
    runs = {}
    for name, run in zip(TRACES, pool.map(replay_both, (DATA / "swf" / f for f in TRACES.values()))):
        stock, motley = runs[name] = run
        if published := PUBLISHED_EASY.get(name):
            yield judge(f"{name}: stock's slowdown, against published EASY", stock.slowdown,
                        published, stock.slowdown / published, 0.97, 1.03)
        yield judge_gain(f"{name}: bounded slowdown", [(stock.slowdown, motley.slowdown)])
        yield judge_tail(f"{name}: longest wait", [(stock.longest_wait, motley.longest_wait)])
    yield judge_gain("all traces: bounded slowdown",
                     [(a.slowdown, b.slowdown) for a, b in runs.values()], SLOWDOWN_GAIN)
    seconds = max(run.seconds for run in runs["Curie"])
    yield judge("Curie: seconds to replay, against a minute", seconds, CURIE_SECONDS,
                seconds / CURIE_SECONDS, most=1)


def main() -> int:
    parts = {part.__name__: part for part in (defaults, loads, traces)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, help="one part of the table")
    parser.add_argument("--seeds", type=int, default=4,
                        help="for each load, and ten times as many at the defaults (default: 4)")
    args = parser.parse_args()
    if not MAKE_WORKLOAD.exists():
        print(f"replay: skipped, {MAKE_WORKLOAD} is absent")
        return 0
    print("Times are seconds. Speeds are measured; arrivals on mixed nodes are synthetic.")
    print_header()
    with ThreadPoolExecutor(2) as pool:
        met = [row for name, part in parts.items() if args.only in (None, name)
               for row in part(pool, args.seeds)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
