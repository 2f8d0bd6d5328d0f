#!/usr/bin/env python3
"""Compare the default workflow scheduler with HEFT, DLS, RDLS and known optima."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Any

MACHINES = ("1,2,4", "1,1,1,1,1.5,1.5,2,2,3,3,4,4")
# Mean transfer time over mean task time.
RATIOS = (0.1, 1.0, 10.0)
GRAPHS = ("wfformat/*.json", "dax/*.xml", "dot/*.dot", "stg/*.stg", "stg/*/*0.stg")
SIZE = re.compile(r'(?:"sizeInBytes": *|(?:<uses|->)[^>\n]*size *= *")([0-9.e+-]+)')
RELIABLE = ("rdls1", "rdls2", "rdls3")
SEEDS = 6


def dag(path: Path, *options: object) -> Any:
    command = ["motley", "dag", str(path), *map(str, options), "--format", "json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def verdict(text: str, met: bool) -> bool:
    print(f"{text}: {'met' if met else 'SHORT'}\n", flush=True)
    return met


def over_baseline(path: Path, *options: object) -> float:
    """Return the length of best over the shorter of HEFT's and DLS's."""
    best, heft, dls = (
        float(dag(path, *options, "--algorithm", name)["length"])
        for name in ("best", "heft", "dls")
    )
    return best / min(heft, dls)


def lengths_of(path: Path) -> list[float]:
    """Return a figure for each set of machines and each ratio."""
    try:
        alone = dag(path, "--speeds", 1, "--algorithm", "heft")
    except subprocess.CalledProcessError as error:
        print(f"left out: {error.stderr.decode().strip()}")
        return []
    sizes = [float(size) for size in SIZE.findall(path.read_text())]
    figures = []
    for speeds in MACHINES:
        if not any(sizes):
            figures += [over_baseline(path, "--speeds", speeds)] * len(RATIOS)
            continue
        pace = fmean(1 / float(speed) for speed in speeds.split(","))
        even = fmean(sizes) / (pace * alone["length"] / len(alone["schedule"]))
        figures += [
            over_baseline(path, "--speeds", speeds, "--bandwidth", even / ratio)
            for ratio in RATIOS
        ]
    return figures


def measure_lengths(pool: ThreadPoolExecutor, data: Path) -> bool:
    paths = [path for pattern in GRAPHS for path in sorted(data.glob(pattern))]
    cases = [f"{s.count(',') + 1}m x{r:g}" for s in MACHINES for r in RATIOS]
    print("Shorter than the better of HEFT and DLS, by machines and communication")
    print(f"{'':44}" + "".join(f"{case:>10}" for case in cases))
    found = {path: row for path, row in zip(paths, pool.map(lengths_of, paths)) if row}
    rows = list(found.values())
    names = [str(path.relative_to(data))[:43] for path in found]
    means = [fmean(column) for column in zip(*rows)]
    for name, row in zip([*names, "mean"], [*rows, means]):
        print(f"{name:44}" + "".join(f"{1 - figure:10.1%}" for figure in row))
    gain = 1 - fmean(means)
    longer = sum(figure > 1 for row in rows for figure in row)
    return verdict(
        f"{gain:.1%} shorter (target 3%), longer in {longer} cases (target 0)",
        gain >= 0.03 and not longer,
    )


def measure_optima(pool: ThreadPoolExecutor, folder: Path) -> bool:
    cases = [
        (folder / name, ",".join("1" * int(machines)), float(optimum))
        for table in sorted(folder.glob("optimal/*.csv"))
        for name, machines, optimum, *upper in csv.reader(table.read_text().split())
        # A row with two figures only brackets the optimum.
        if not upper and (folder / name).exists()
    ]

    def excess(case: tuple[Path, str, float], name: str) -> float:
        path, speeds, optimum = case
        result = dag(path, "--speeds", speeds, "--algorithm", name)
        return float(result["length"]) - optimum

    best, heft, dls = (
        list(pool.map(excess, cases, [name] * len(cases)))
        for name in ("best", "heft", "dls")
    )
    return verdict(
        f"Optimal in {best.count(0)} of {len(cases)} cases (target 95%), under the "
        f"optimum in {sum(over < 0 for over in best)}; "
        f"HEFT {heft.count(0)}, DLS {dls.count(0)}",
        best.count(0) >= 0.95 * len(cases) and min(best) >= 0,
    )


def sweep(graph: Path, site: Path, name: str) -> list[tuple[float, float]]:
    """Return the length and the failure probability at each weight."""
    rows = dag(graph, "--cluster", site / "slurm.conf", "--algorithm", name, "--sweep")
    return [(row["length"], row["failure_probability"]) for row in rows]


def risks_of(seed: int) -> list[list[float]]:
    """For each RDLS run, the least risk of best at no more length, over its own."""
    with tempfile.TemporaryDirectory() as folder:
        graph, site = Path(folder, "graph.json"), Path(folder, "site")
        ratio, generate = RATIOS[seed % len(RATIOS)], ["motley", "generate"]
        subprocess.check_output([*generate, "network", site, f"--seed={seed}"])
        graph.write_bytes(
            subprocess.check_output(
                [*generate, "graph", f"--seed={seed}", f"--ccr={ratio}"]
            )
        )
        ours = sweep(graph, site, "best")
        return [
            [
                min((p for own, p in ours if own <= length), default=1) / risk
                for length, risk in sweep(graph, site, name)
            ]
            for name in RELIABLE
        ]


def measure_risks(pool: ThreadPoolExecutor) -> bool:
    results = list(pool.map(risks_of, range(1, SEEDS + 1)))
    print("Failures of best at no more length, over a sweep of the weights")
    met = True
    for k, name in enumerate(RELIABLE):
        ratios = [ratio for result in results for ratio in result[k]]
        print(
            f"{name}: {1 - fmean(ratios):.1%} fewer on average, more in "
            f"{sum(ratio > 1 + 1e-9 for ratio in ratios)} of {len(ratios)} runs"
        )
        met &= fmean(ratios) < 1
    return verdict("Target: fewer on average than each", met)


def main() -> int:
    data = Path(os.environ["MOTLEY_DATA"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        met = [measure_risks(pool)]
        if (data / "stg").is_dir():
            met += [measure_optima(pool, data / "stg"), measure_lengths(pool, data)]
        else:
            print(f"dag-quality: lengths skipped, {data / 'stg'} is absent")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
