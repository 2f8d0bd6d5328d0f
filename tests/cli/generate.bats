#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# holds EXPRESSION OPTION...: is it true of the generated rows, in Python?
holds() {
	motley generate matrix "${@:2}" | python3 -c '
import math, sys
from statistics import fmean
rows = [[float(cell.replace("X", "inf")) for cell in line.split(",")[1:]]
        for line in sys.stdin.readlines()[1:]]
cells = [cell for row in rows for cell in row]
def cv(xs): return math.sqrt(fmean(x * x for x in xs) / fmean(xs) ** 2 - 1)
def near(x, want): return abs(x / want - 1) < 0.06
def ordered(step): return all(r[::step] == sorted(r[::step]) for r in rows)
sys.exit(not eval("(" + sys.argv[1] + ")"))' "$1"
}

@test "a seed repeats, and matrix is the default kind" {
	motley generate matrix --seed 7 >a.csv
	motley generate --seed 7 | cmp - a.csv
	motley generate --seed 8 >b.csv
	run -1 cmp a.csv b.csv
	[[ $(wc -l <a.csv) = 513 && $(head -1 a.csv) = task,m1,*,m16 ]]
}

@test "both formats hold the same matrix" {
	motley generate --infeasible 0.3 | motley map - --algorithm mct >csv
	motley generate --infeasible 0.3 --format braun |
		motley map - --algorithm mct | cmp - csv
}

@test "range-based times have the stated range and mean" {
	holds 'min(cells) >= 1 and max(cells) < 3e6
		and near(fmean(cells), 1500.5 * 500.5)' --tasks 4000
	holds 'max(cells) < 1000 and near(fmean(cells), 50.5 * 5.5)
		and all(max(r) < 10 * min(r) for r in rows)' --tasks 4000 \
		--task-heterogeneity low --machine-heterogeneity LOW
}

@test "CVB times have the stated mean and variation" {
	holds 'near(fmean(cells), 50) and near(cv([fmean(r) for r in rows]), 0.6)
		and near(fmean(cv(r) for r in rows), 0.1)' --method cvb \
		--tasks 3000 --machines 40 --mean 50 --machine-heterogeneity low
	holds 'near(fmean(cells), 1000) and near(cv(cells), 1.5)' --method cvb \
		--tasks 3000 --task-heterogeneity 0 --machine-heterogeneity 1.5
}

@test "consistency orders all, every other or none of the machines" {
	holds 'ordered(1)' --consistency consistent
	holds 'ordered(2) and not ordered(1)' --consistency semi-consistent
	holds 'not ordered(2)'
}

@test "the share of infeasible cells is kept, and every task fits somewhere" {
	holds 'near(cells.count(math.inf) / len(cells), 0.6)
		and all(min(r) < math.inf for r in rows)' --machines 3 \
		--tasks 2000 --infeasible 0.6
}

@test "a bad option is named, with exit status 2" {
	local option
	for option in --tasks=0 --tasks=99999999 --machines=x --method=normal \
		--task-heterogeneity=0.5 --mean=5 --consistency=some \
		--infeasible=1 --seed=-1 --format=json; do
		run -2 motley generate "$option"
		[[ $output = *"${option%=*}"* ]]
	done
	run -2 motley generate poem
	run -2 motley generate matrix extra
}
