#!/usr/bin/env python3
"""Energy and turnaround of each objective in replay, against stock Slurm."""

import argparse
import csv
import gzip
import json
import math
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean, median

from replay import DATA, MAKE_WORKLOAD, judge, make_workload, print_header

DVFS = DATA / "dvfs"
OBJECTIVES = ("time", "balanced", "energy")
MOST_ENERGY = 0.75
NODES_PER_TYPE = 12
# Assumed, as the data has neither: nodes sleep after ten minutes, at a tenth of their idle draw.
SUSPEND_TIME = 600
SLEEP_SHARE = 0.1
# A K80 board is rated at 300 W for two GPUs, a P100 at 250 W for one.
K80_OVER_P100 = 150 / 250
# Assumed, not in the data: the 2.25 GHz setting on ARCHER2 boosts to about 2.8 GHz.
ARCHER2_MHZ = {"2.25G": 2800, "2G": 2000}
MOST_SPREAD = 1.2  # between the watts of repeated runs


@dataclass(frozen=True)
class Power:
    watts: dict[int, float]  # busy, by falling MHz
    idle: float


@dataclass(frozen=True)
class Response:
    sensitivity: float
    watts: dict[str, float]  # at the first frequency, by node type


Hardware = tuple[dict[str, Power], list[Response]]
Sweep = dict[int, tuple[float, float]]  # time and watts, by falling MHz
Measures = dict[str, float]


def fit_sensitivity(*sweeps: Sweep) -> float:
    """Least squares for: time = first time * (1 + sensitivity * (first MHz / MHz - 1))."""
    points = [(max(sweep) / mhz - 1, time / sweep[max(sweep)][0] - 1)
              for sweep in sweeps for mhz, (time, _) in sweep.items()]
    return max(0, sum(x * y for x, y in points) / sum(x * x for x, _ in points))


def read_gpu_sweeps(gpu: str, scale: float = 1) -> dict[str, Sweep]:
    sweeps: dict[str, Sweep] = defaultdict(dict)
    with (DVFS / f"hkbu-{gpu}.csv").open() as file:
        for row in sorted(csv.DictReader(file), key=lambda row: -int(row["coreF"])):
            sweeps[row["appName"]][int(row["coreF"])] = (float(row["time/ms"]),
                                                         scale * float(row["power/W"]))
    return sweeps


def gavel() -> Hardware:
    """GPU boards without their hosts, from HKBU's sweeps of the core frequency."""
    # There is no sweep of the K80: the P100's stands in, scaled by their rated power.
    gpus = {"k80": read_gpu_sweeps("p100", K80_OVER_P100),
            "p100": read_gpu_sweeps("p100"), "v100": read_gpu_sweeps("v100")}
    kernels = sorted(gpus["p100"].keys() & gpus["v100"].keys())
    # Busy is the mean kernel. Idle was not measured: the least draw of the sweep stands in.
    power = {gpu: Power({mhz: fmean(sweeps[kernel][mhz][1] for kernel in kernels)
                         for mhz in sweeps[kernels[0]]},
                        min(watts for sweep in sweeps.values() for _, watts in sweep.values()))
             for gpu, sweeps in gpus.items()}
    # A kernel has one sensitivity, fitted to both sweeps, and its own draw on each GPU.
    return power, [Response(fit_sensitivity(gpus["p100"][kernel], gpus["v100"][kernel]),
                            {gpu: sweeps[kernel][max(sweeps[kernel])][1]
                             for gpu, sweeps in gpus.items()})
                   for kernel in kernels]


def read_archer2() -> dict[str, Sweep]:
    """Medians of the cases that ran at both frequencies and whose energy counters agree."""
    runs: dict[str, dict[int, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted((DVFS / "archer2").iterdir()):
        for fields in map(str.split, path.read_text().splitlines()):
            if len(fields) >= 5 and (mhz := ARCHER2_MHZ.get(fields[-3])):
                seconds, joules = map(float, fields[-2:])
                runs[path.name.split("_energy")[0]][mhz].append((seconds, joules / seconds))
    return {case: {mhz: (median(t for t, _ in repeats), median(w for _, w in repeats))
                   for mhz, repeats in by_mhz.items()}
            for case, by_mhz in runs.items()
            if len(by_mhz) == len(ARCHER2_MHZ)
            and all(max(w for _, w in repeats) <= MOST_SPREAD * min(w for _, w in repeats)
                    for repeats in by_mhz.values())}


def idle_share() -> float:
    """Idle over full load, the median of SPECpower's servers since 2018."""
    with gzip.open(DVFS / "specpower.csv.gz", "rt") as file:
        return median(float(row["ActiveIdle"]) / float(row["100_AvgPower"])
                      for row in csv.DictReader(file, delimiter="|")
                      if int(row["Hardware_Availability"][-4:]) >= 2018)


def lotaru() -> Hardware:
    """Lotaru's machines were not metered, so each draws what an ARCHER2 node does."""
    cases = read_archer2()
    high, low = ARCHER2_MHZ.values()
    # HPL ran on one node, so it gives the level; the mean case gives the fall with frequency.
    busy = cases["HPL"][high][1]
    fall = fmean(sweep[low][1] / sweep[high][1] for sweep in cases.values())
    power = Power({high: busy, low: busy * fall}, busy * idle_share())
    types = (DATA / "speeds/lotaru.csv").read_text().splitlines()[0].split(",")[1:]
    return dict.fromkeys(types, power), [Response(fit_sensitivity(sweep), {})
                                         for sweep in cases.values()]


def add_responses(path: Path, responses: list[Response], seed: int) -> None:
    """The programs with speeds are not those with sweeps, so each takes one at random."""
    rng = random.Random(seed)
    drawn: dict[str, Response] = defaultdict(lambda: rng.choice(responses))
    with path.open() as file:
        jobs = list(csv.DictReader(file))
    for job in jobs:
        response = drawn[job["name"].rpartition("_")[0]]
        job["sensitivity"] = f"{response.sensitivity:.4f}"
        job.update({f"watts:{name}": f"{watts:.1f}" for name, watts in response.watts.items()})
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(jobs[0]))
        writer.writeheader()
        writer.writerows(jobs)


def write_power(folder: Path, types: dict[str, Power], sleeps: bool) -> None:
    with (folder / "slurm.conf").open("a") as file:
        print(f"SuspendTime={SUSPEND_TIME if sleeps else 'INFINITE'}", file=file)
    with (folder / "motley.conf").open("w") as file:
        for name, power in types.items():
            print(f"NodeName={name}-[1-{NODES_PER_TYPE}]",
                  "Frequencies=" + ",".join(map(str, power.watts)),
                  "Watts=" + ",".join(f"{watts:.1f}" for watts in power.watts.values()),
                  f"IdleWatts={power.idle:.1f} SleepWatts={SLEEP_SHARE * power.idle:.1f}",
                  file=file)


def measure(folder: Path, policy: str, objective: str) -> Measures:
    output = subprocess.check_output(
        ["motley", "replay", folder / "jobs.csv", "--cluster", folder / "slurm.conf",
         "--policy", policy, "--objective", objective, "--format", "json"])
    return {row["measure"]: row[policy] for row in json.loads(output)["measures"]}


def compare(pool: ThreadPoolExecutor, seeds: int, speeds: str, hardware: Hardware,
            sleeps: bool) -> Iterator[bool]:
    def one(seed: int) -> dict[str, Measures]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            make_workload(folder, speeds, "--seed", str(seed),
                          "--nodes-per-type", str(NODES_PER_TYPE))
            add_responses(folder / "jobs.csv", hardware[1], seed)
            write_power(folder, hardware[0], sleeps)
            return {"stock": measure(folder, "stock", "time"),
                    **{objective: measure(folder, "motley", objective) for objective in OBJECTIVES}}

    runs = list(pool.map(one, range(1, seeds + 1)))
    print(f"{speeds}, " + ("idle nodes sleep" if sleeps else "nodes stay on"))
    for objective in OBJECTIVES:
        for key, most in (("energy_kwh", MOST_ENERGY), ("mean_turnaround", 1)):
            stock, motley = (geometric_mean(run[side][key] for run in runs)
                             for side in ("stock", objective))
            yield judge(f"  {objective}: {key}", motley, stock, motley / stock,
                        most=most if sleeps and objective == "energy" else math.inf)
    # A job that is cut short would pass for a saving.
    stock, motley = (sum(run[side]["timeouts"] for run in runs) for side in ("stock", "energy"))
    ratio = motley / stock if stock else math.inf if motley else 1
    yield judge("  energy: timeouts", motley, stock, ratio, most=1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8, help="streams for each row (default: 8)")
    args = parser.parse_args()
    if not MAKE_WORKLOAD.exists() or not DVFS.exists():
        print(f"energy-replay: skipped, {MAKE_WORKLOAD} or {DVFS} is absent")
        return 0
    print("Geometric means, against stock Slurm. Speeds and sweeps are measured, on different\n"
          "programs; their pairing and the arrivals are synthetic.")
    print_header()
    with ThreadPoolExecutor(2) as pool:
        met = [row for derive in (gavel, lotaru) for sleeps in (True, False)
               for row in compare(pool, args.seeds, derive.__name__, derive(), sleeps)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
