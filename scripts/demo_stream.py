"""Run one job stream on two live sandboxes, stock Slurm and motley.

The stream is a jobs.csv with the columns name, submit, nodes, time_limit and
one run:FEATURE for each node type, all times in seconds. A job takes whole
nodes and sleeps as long as the slowest of them needs. All belong to the caller.
"""

import csv
import math
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class StreamError(Exception):
    """The stream did not run to its end."""


@dataclass(frozen=True)
class Job:
    name: str
    submit: float
    nodes: int
    time_limit: float
    run: dict[str, float]  # seconds, by node feature


def read_jobs(path: Path) -> list[Job]:
    with path.open(newline="") as file:
        jobs = [
            Job(row["name"], float(row["submit"]), int(row["nodes"]), float(row["time_limit"]),
                {key.removeprefix("run:"): float(value)
                 for key, value in row.items() if key.startswith("run:")})
            for row in csv.DictReader(file)
        ]
    return sorted(jobs, key=lambda job: job.submit)


def run_command(command: Sequence[str]) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise StreamError(done.stderr.strip() or f"failed: {shlex.join(command)}")
    return done.stdout


class Cluster:
    """A sandbox. Its policy is "stock" or "motley"."""

    def __init__(self, policy: str, parent: Path) -> None:
        self.policy = policy
        self.folder = parent / policy
        self.script = parent / f"{policy}.sh"

    def sandbox(self, *arguments: str) -> str:
        return run_command(["motley", "sandbox", "--dir", str(self.folder), *arguments])

    def run(self, *command: str) -> str:
        return self.sandbox("shell", "--", *command)

    def write_script(self, features: Sequence[str]) -> None:
        """The job script takes its seconds on each feature, in this order."""
        cases = []
        for line in self.run("sinfo", "--all", "-hN", "-o", "%N %f").splitlines():
            node, listed = line.split()
            known = [name for name in listed.split(",") if name in features]
            if not known:
                raise StreamError(f"the stream has no run times for node {node}")
            cases.append(f'{node}) echo "${{{features.index(known[0]) + 1}}}" ;;')
        self.script.write_text("\n".join([
            "#!/bin/sh",
            "for node in $(scontrol show hostnames); do case $node in",
            *cases,
            "esac; done | LC_ALL=C sort -g | tail -n 1 | xargs sleep\n",
        ]))

    def submit(self, job: Job) -> None:
        self.run("sbatch", f"--job-name={job.name}", f"--nodes={job.nodes}", "--exclusive",
                 f"--time={math.ceil(job.time_limit / 60)}", "--output=/dev/null",
                 str(self.script), *map(str, job.run.values()))

    def count(self, state: str) -> int:
        return len(self.run("squeue", "--all", "-h", f"--states={state}", "-o", "%i").split())

    def turnarounds(self) -> list[float]:
        """Seconds from submission to end of each finished job, by Slurm's own log."""
        found = []
        log = (self.folder / "jobcomp.log").read_text()
        for line in log.split("\n")[:-1]:  # the last may be half written
            field = dict(re.findall(r"(\w+)=(\S*)", line))
            if field["JobState"] != "COMPLETED":
                raise StreamError(
                    f"{self.policy}: job {field['JobId']} ended as {field['JobState']}")
            submit, end = (datetime.fromisoformat(field[key]) for key in ("SubmitTime", "EndTime"))
            found.append(end.timestamp() - submit.timestamp())
        return found


@contextmanager
def side_by_side(slurm_conf: Path) -> Iterator[tuple[Cluster, Cluster]]:
    """Stock and motley on the same nodes. They go down however the block ends."""
    before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught))
              for number in STOP_SIGNALS}
    with ExitStack() as undo:
        for number, handler in before.items():
            undo.callback(signal.signal, number, handler)
        parent = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="motley-stream-")))
        clusters = Cluster("stock", parent), Cluster("motley", parent)
        try:
            for cluster in clusters:
                undo.callback(cluster.sandbox, "down")
                cluster.sandbox("up", f"--{cluster.policy}", "--nodes", str(slurm_conf))
            yield clusters
        finally:
            for number in STOP_SIGNALS:  # a second Ctrl-C must not cut the clean-up short
                signal.signal(number, signal.SIG_IGN)


def run_stream(jobs: Sequence[Job], clusters: Sequence[Cluster],
               progress: Callable[[float, int], None], interval: float = 10) -> None:
    """Submit each job to each cluster on time, and return when all have ended.

    Calls progress(seconds, jobs submitted) every interval.
    """
    for cluster in clusters:
        cluster.write_script(list(jobs[0].run))
    start = time.monotonic()
    # Even one job at a time, each on its slowest type, would be done by then.
    deadline = jobs[-1].submit + sum(max(job.run.values()) for job in jobs) + 60
    submitted, next_report = 0, interval
    while submitted < len(jobs) or any(len(c.turnarounds()) < len(jobs) for c in clusters):
        now = time.monotonic() - start
        if submitted < len(jobs) and jobs[submitted].submit <= now:
            # Neither cluster is always the first to hear of a job.
            for cluster in clusters[::1 if submitted % 2 else -1]:
                cluster.submit(jobs[submitted])
            submitted += 1
        elif now > deadline:
            raise StreamError(f"jobs are still unfinished after {now:.0f} s")
        elif now >= next_report:
            progress(now, submitted)
            next_report += interval
        else:
            time.sleep(0.02 if submitted < len(jobs) else 0.25)
