#!/usr/bin/env python3
"""Time the whole of motley dag on 16 machines, from file to printed schedule."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

# The fastest public HEFT, on 1,000 tasks and 16 machines.
BASELINE = 0.230
ALGORITHMS = ("heft", "dls", "best")
# These are quadratic at worst, and meant for thousands of tasks.
RELIABLE = ("rdls1", "rdls2", "rdls3")
MOST_RELIABLE = 10_000
# Shape, tasks, and the target in seconds for HEFT and for the others.
CASES = (
    ("random", 1000, 0.015, 1.0),
    ("wide", 5000, 0.1, 1.0),
    ("random", 100_000, 10.0, 10.0),
    ("wide", 100_000, 10.0, 10.0),
)


def draw_graph(shape: str, tasks: int) -> bytes:
    if shape == "random":
        return subprocess.check_output(
            ["motley", "generate", "graph", f"--tasks={tasks}"]
        )
    # A fork and a join, as STG.
    middle = range(1, tasks + 1)
    lines = [f"{tasks}", "0 0 0", *(f"{t} {1 + t * t % 97} 1 0" for t in middle)]
    lines.append(f"{tasks + 1} 0 {tasks} {' '.join(map(str, middle))}\n")
    return "\n".join(lines).encode()


def seconds(command: list[str]) -> float:
    """Return the least time of several runs, or of one that is slow."""
    times: list[float] = []
    while len(times) < 20 and sum(times) < 0.5:
        start = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.monotonic() - start)
    return min(times)


def main() -> int:
    met = True
    print(f"{'graph':8}{'tasks':>8}  {'algorithm':10}{'seconds':>9}{'target':>9}")
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder, "site")
        subprocess.check_output(
            ["motley", "generate", "network", site, "--machines=16"]
        )
        for shape, tasks, for_heft, for_others in CASES:
            graph = Path(folder, "graph.json" if shape == "random" else "graph.stg")
            graph.write_bytes(draw_graph(shape, tasks))
            command = ["motley", "dag", str(graph), f"--cluster={site}/slurm.conf"]
            for name in ALGORITHMS + (RELIABLE if tasks <= MOST_RELIABLE else ()):
                target = for_heft if name == "heft" else for_others
                spent = seconds([*command, f"--algorithm={name}", "--format=csv"])
                met &= spent <= target
                print(
                    f"{shape:8}{tasks:8}  {name:10}{spent:9.3f}{target:9.3f}  "
                    f"{'met' if spent <= target else 'SHORT'}",
                    flush=True,
                )
    print(f"Baseline: the fastest public HEFT takes {BASELINE} s for 1000 tasks")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
