#!/usr/bin/env python3
"""Compare the default mapper with the published records, in half their time."""

import csv
import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path

# The records have three decimals.
ROUNDING = 0.0005
# Seconds for starting, reading and printing.
OVERHEAD = 0.5


def run_mapper(path: Path, seconds: float) -> tuple[list[int], float, float]:
    """Return each task's machine, the claimed makespan and the lower bound."""
    command = ["motley", "map", str(path), "--time-limit", str(seconds)]
    result = json.loads(subprocess.check_output([*command, "--format", "json"]))
    index = {row["machine"]: j for j, row in enumerate(result["machines"])}
    mapping = [index[row["machine"]] for row in result["schedule"]]
    return mapping, result["makespan"], result["lower_bound"]


def recompute(path: Path, mapping: list[int]) -> float:
    """Return the makespan, from the matrix file alone."""
    header, *lines = path.read_text().splitlines()
    tasks, machines = (int(word) for word in header.split()[:2])
    if len(mapping) != tasks:
        sys.exit(f"{path}: {len(mapping)} of {tasks} tasks are mapped")
    loads = [0.0] * machines
    for task, machine in enumerate(mapping):
        loads[machine] += float(lines[task * machines + machine])
    return max(loads)


def measure(folder: Path, row: dict[str, str]) -> bool:
    """Print one instance's line, and return whether it meets the record."""
    path = folder / row["file"]
    record, known = float(row["record"]), float(row["best_known"])
    limit = float(row["record_seconds"]) / 2
    start = time.monotonic()
    mapping, claimed, bound = run_mapper(path, limit)
    seconds = time.monotonic() - start
    makespan = recompute(path, mapping)
    if not math.isclose(claimed, makespan) or bound > min(claimed, known):
        verdict = "WRONG"
    elif makespan > record + ROUNDING or seconds > limit + OVERHEAD:
        verdict = "SHORT"
    else:
        verdict = "new record" if makespan < known - ROUNDING else "met"
    print(
        f"{row['file']:20}{makespan:14.3f}{record:14.3f}{known:14.3f}"
        f"{bound:14.3f}{makespan / bound - 1:8.3%}{seconds:8.2f}  {verdict}",
        flush=True,
    )
    return verdict not in ("WRONG", "SHORT")


def main() -> int:
    folder = Path(os.environ["MOTLEY_DATA"]) / "etc-matrices"
    if not folder.is_dir():
        print(f"map-quality: skipped, {folder} is absent")
        return 0
    print(
        f"{'instance':20}{'makespan':>14}{'record':>14}{'best known':>14}"
        f"{'lower bound':>14}{'gap':>8}{'seconds':>8}"
    )
    with (folder / "reference.tsv").open() as file:
        met = [measure(folder, row) for row in csv.DictReader(file, delimiter="\t")]
    print(f"{sum(met)} of {len(met)} at or under the record")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
