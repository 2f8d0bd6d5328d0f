#!/usr/bin/env python3
"""Replay with failing nodes: work lost and turnaround, against stock Slurm."""

import csv
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

from replay import DATA, judge, judge_gain, make_workload, print_header

DAY = 86400
SEEDS = range(1, 7)
NODES = [f"n{number}" for number in range(1, 61)]
GOOD_DAYS = 100  # between failures of a sound node
REPAIR = 3600
HORIZON = 348 * DAY  # the length of the InfiniteHBD trace

Failure = tuple[str, float, float]
Source = Callable[[random.Random], Iterator[Failure]]


def poisson(bad_factor: float) -> Source:
    """A tenth of the nodes fail bad_factor times as often as the rest."""
    def draw(rng: random.Random) -> Iterator[Failure]:
        bad = rng.sample(NODES, len(NODES) // 10)
        for node in NODES:
            rate = (bad_factor if node in bad else 1) / (GOOD_DAYS * DAY)
            clock = rng.expovariate(rate)
            while clock < HORIZON:
                yield node, clock, clock + REPAIR
                clock += REPAIR + rng.expovariate(rate)
    return draw


def infinite_hbd(rng: random.Random) -> Iterator[Failure]:
    """The recorded faults of a sample of its 400 nodes; those with none are not listed."""
    events = json.loads((DATA / "failures/infinitehbd-fault_trace.json").read_text())
    ids = sorted({event["node_id"] for event in events})
    names = dict(zip(rng.sample(ids + [""] * (400 - len(ids)), len(NODES)), NODES))
    began: dict[str, float] = {}
    for event in events:
        node, when = names.get(event["node_id"]), event["event_time"] * DAY
        if node and event["event_type"] == "fault_start":
            began.setdefault(node, when)
        elif node and node in began:
            yield node, began.pop(node), when


def write_equal_nodes(folder: Path, seed: int) -> None:
    """A stream at load 0.6 on equal nodes, so that no gain comes from speed."""
    make_workload(folder, "gavel", "--seed", str(seed), "--jobs", "20000", "--widths", "1,1,2,4")
    with (folder / "jobs.csv").open() as file:
        jobs = list(csv.DictReader(file))
    span = sum(int(job["nodes"]) * int(job["run:k80"]) for job in jobs) / len(NODES) / 0.6
    stretch = span / int(jobs[-1]["submit"])
    (folder / "jobs.csv").write_text("job,user,name,submit,nodes,time_limit,run:all\n" + "".join(
        f"{job['job']},{job['user']},{job['name']},{int(job['submit']) * stretch:.0f},"
        f"{job['nodes']},{job['time_limit']},{job['run:k80']}\n" for job in jobs))
    (folder / "slurm.conf").write_text(
        f"NodeName=n[1-{len(NODES)}] CPUs=1 Features=all\nPartitionName=all Nodes=ALL Default=YES\n")


def replay(seed: int, source: Source) -> dict[str, tuple[float, float]]:
    """Each measure under stock and under motley."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_equal_nodes(folder, seed)
        rows = [f"{node},{start},{end}" for node, start, end in source(random.Random(seed))]
        (folder / "failures.csv").write_text("\n".join(["node,start,end", *rows]))
        output = subprocess.run(
            ["motley", "replay", folder / "jobs.csv", "--cluster", folder / "slurm.conf",
             "--failures", folder / "failures.csv", "--format", "json"],
            check=True, capture_output=True).stdout
    return {row["measure"]: (row["stock"], row["motley"]) for row in json.loads(output)["measures"]}


def compare(name: str, source: Source, least_gain: float, most_turnaround: float) -> bool:
    runs = [replay(seed, source) for seed in SEEDS]
    stock, motley = map(geometric_mean, zip(*(run["mean_turnaround"] for run in runs)))
    return all([
        judge_gain(f"{name}: node-hours lost", [run["lost_node_hours"] for run in runs], least_gain),
        judge(f"{name}: mean turnaround", motley, stock, motley / stock, most=most_turnaround)])


def main() -> int:
    print_header()
    return not all([compare("a tenth fail 20 times as often", poisson(20), 2, 1.05),
                    compare("equal rates", poisson(1), 0, 1),
                    compare("InfiniteHBD", infinite_hbd, 0, float("inf"))])


if __name__ == "__main__":
    sys.exit(main())
