#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "a seed repeats a graph and a network" {
	motley generate graph --seed 7 >a.json
	motley generate graph --seed 7 | cmp - a.json
	motley generate graph --seed 8 >b.json
	run -1 cmp a.json b.json
	motley generate network a --seed 7
	motley generate network b --seed 7
	motley generate network c --seed 8
	diff -r a b
	run -1 diff -r a c
}

@test "a graph has the paper's times, and the ratio that was asked for" {
	motley generate graph --tasks 5000 --ccr 4 --bandwidth 100 | python3 -c '
import json, sys
from statistics import fmean
flow = json.load(sys.stdin)["workflow"]
tasks = {task["id"]: task for task in flow["specification"]["tasks"]}
times = [task["runtimeInSeconds"] for task in flow["execution"]["tasks"]]
sizes = [file["sizeInBytes"] for file in flow["specification"]["files"]]
assert len(tasks) == 5000 and 600 <= min(times) < 700 < 7100 < max(times) <= 7200
assert abs(fmean(sizes) / 100 / fmean(times) - 4) < 0.2
assert {len(set(task["parents"])) for task in tasks.values()} == {0, 1, 2, 3}
for name, task in tasks.items():
    for parent in map(tasks.get, task["parents"]):
        assert name in parent["children"]
        assert len(set(parent["outputFiles"]) & set(task["inputFiles"])) == 1'
}

@test "a network never replaces a cluster's files" {
	mkdir site
	echo Mode=shadow >site/motley.conf
	run -1 motley generate network site
	[[ $output = *"site/motley.conf exists"* ]]
	[[ $(cat site/*) = Mode=shadow ]]
}

@test "sizes out of range are refused" {
	run -2 motley generate graph --tasks 0
	run -2 motley generate graph --tasks 1000000 --parents 100
	run -2 motley generate network
	run -2 motley generate network site --switches 3 --extra-links 2
	[[ $output = *extra-links* && ! -e site ]]
}

@test "both formats give one schedule on a generated network" {
	motley generate network site
	motley generate graph >graph.json
	motley generate graph --format dot >graph.dot
	motley dag graph.json --cluster site/slurm.conf --algorithm rdls1 --format csv >a
	motley dag graph.dot --cluster site/slurm.conf --algorithm rdls1 --format csv | cmp - a
	[[ $(wc -l <a) = 31 ]]
}

@test "the smallest and the largest network can be read" {
	motley generate graph --tasks 3 >graph.json
	motley generate network small --machines 1 --switches 1
	motley generate network large --machines 10000 --switches 1000 --extra-links 1000
	motley dag graph.json --cluster small/slurm.conf --algorithm heft
	run -0 motley replay "$BATS_TEST_DIRNAME/../../etc/examples/replay/jobs.csv" \
		--cluster "$BATS_TEST_DIRNAME/../../etc/examples/cluster/slurm.conf"
	[[ $output = *"100 jobs on 8 nodes"* ]]
	motley dag graph.json --cluster large/slurm.conf --algorithm heft
}
