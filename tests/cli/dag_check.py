"""Check `motley dag` on a graph, sharing no code with it.

Usage: dag_check.py GRAPH SPEEDS BANDWIDTH ALGORITHM...
"""

import csv
import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree


@dataclass
class Graph:
    seconds: dict[str, float] = field(default_factory=dict)
    edges: dict[tuple[str, str], float] = field(default_factory=dict)
    writes: dict[str, dict[str, float]] = field(default_factory=dict)
    reads: dict[str, set[str]] = field(default_factory=dict)

    def use(self, task: str, link: str, name: str, size: float) -> None:
        if link == "output":
            self.writes.setdefault(task, {})[name] = size
        else:
            self.reads.setdefault(task, set()).add(name)

    def carried(self, parent: str, child: str) -> float:
        written = self.writes.get(parent, {})
        shared = written.keys() & self.reads.get(child, set())
        return self.edges[parent, child] + sum(written[name] for name in shared)


def read_json(graph: Graph, text: str) -> None:
    flow = json.loads(text)["workflow"]
    if "specification" not in flow:
        for task in flow.get("jobs") or flow["tasks"]:
            name = task["name"]
            graph.seconds[name] = task.get("runtime", task.get("runtimeInSeconds"))
            graph.edges.update({(p, name): 0 for p in task["parents"]})
            for file in task["files"]:
                size = file.get("size", file.get("sizeInBytes"))
                graph.use(name, file["link"], file["name"], size)
        return
    sizes = {f["id"]: f["sizeInBytes"] for f in flow["specification"]["files"]}
    for task in flow["execution"]["tasks"]:
        graph.seconds[task["id"]] = task["runtimeInSeconds"]
    for task in flow["specification"]["tasks"]:
        graph.edges.update({(p, task["id"]): 0 for p in task["parents"]})
        for link in "input", "output":
            for name in task.get(link + "Files", []):
                graph.use(task["id"], link, name, sizes[name])


def read_xml(graph: Graph, text: str) -> None:
    root = ElementTree.fromstring(text)
    for job in root.findall("{*}job"):
        graph.seconds[job.attrib["id"]] = float(job.attrib["runtime"])
        for use in (element.attrib for element in job.findall("{*}uses")):
            graph.use(job.attrib["id"], use["link"], use["file"], float(use["size"]))
    for child in root.findall("{*}child"):
        for parent in child:
            graph.edges[parent.attrib["ref"], child.attrib["ref"]] = 0


def read_stg(graph: Graph, text: str) -> None:
    for line in text.split("#")[0].strip().splitlines()[1:]:
        task, seconds, _, *parents = line.split()
        graph.seconds[task] = float(seconds)
        graph.edges.update({(p, task): 0 for p in parents})


def read_dot(graph: Graph, text: str) -> None:
    """Only DOT with a statement on each line, as the generators write it."""
    for line in text.splitlines():
        found = re.search(r'\bsize *="(.*?)"', line)
        size = float(found[1]) if found else 0
        if edge := re.match(r"\s*(\w+) -> (\w+)", line):
            graph.edges[edge[1], edge[2]] = size
        elif node := re.match(r"\s*(?!graph|node|edge)(\w+) *\[", line):
            graph.seconds[node[1]] = size / 1e9 if found else 1


def check(graph: Graph, output: str, speeds: list[float], bandwidth: float) -> None:
    header, *rows = csv.reader(output.splitlines())
    assert header[:4] == ["task", "machine", "start", "finish"], header
    assert sorted(row[0] for row in rows) == sorted(graph.seconds), "other tasks"
    slots = {r[0]: (int(r[1][1:]) - 1, float(r[2]), float(r[3])) for r in rows}
    slack = 1e-12 * max(finish for _, _, finish in slots.values())
    for task, (machine, start, finish) in slots.items():
        due = start + graph.seconds[task] / speeds[machine]
        assert start >= 0 and abs(finish - due) <= slack, f"duration of {task}"
    for parent, child in graph.edges:
        machine, _, arrival = slots[parent]
        if machine != slots[child][0]:
            arrival += graph.carried(parent, child) / bandwidth
        assert slots[child][1] >= arrival - slack, f"{child} precedes {parent}"
    ordered = sorted(slots.values())
    for one, other in zip(ordered, ordered[1:]):
        assert one[0] != other[0] or other[1] >= one[2] - slack, f"overlap {one}"


def main(path: str, speeds: str, bandwidth: str, *algorithms: str) -> None:
    readers = {".json": read_json, ".xml": read_xml, ".stg": read_stg, ".dot": read_dot}
    graph = Graph()
    readers[Path(path).suffix](graph, Path(path).read_text(encoding="utf-8"))
    for algorithm in algorithms:
        print(path, algorithm)
        command = ["motley", "dag", path, "--speeds", speeds, "--bandwidth", bandwidth]
        command += ["--algorithm", algorithm, "--time-limit=0.05", "--format=csv"]
        output = subprocess.check_output(command, text=True)
        check(graph, output, [float(s) for s in speeds.split(",")], float(bandwidth))


if __name__ == "__main__":
    main(*sys.argv[1:])
