#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() {
	example=$BATS_TEST_DIRNAME/../../etc/examples/workflow.dot
	cluster=$BATS_TEST_DIRNAME/../../etc/examples/cluster/slurm.conf
	cd "$BATS_TEST_TMPDIR" || return
}

check() {
	python3 -S "$BATS_TEST_DIRNAME/dag_check.py" "$@" best heft dls rdls1 rdls2 rdls3
}

misused() {
	run -2 motley dag "${@:2}"
	echo "$output"
	[[ $output = *"$1"* ]]
}

@test "every algorithm passes the checker on random graphs" {
	local seed
	for seed in 1 2 3; do
		python3 - "$seed" >graph.dot <<-'END'
			import random, sys
			random.seed(int(sys.argv[1]))
			print("digraph {")
			for task in random.sample(range(40), 40):
			    print(f'n{task} [size="{random.choice([0, random.uniform(0, 9e9)])}"]')
			    for parent in random.sample(range(task), min(task, random.randrange(4))):
			        print(f'n{parent} -> n{task} [size="{random.randrange(100)}"]')
			print("}")
		END
		check graph.dot 1,1,2.5,4 $((seed ** 5))
	done
}

@test "every algorithm passes the checker in every format" {
	local file
	[[ -d ${MOTLEY_DATA:-}/wfformat ]] || skip "no graphs in \$MOTLEY_DATA"
	for file in wfformat/bwa-chameleon-small-001.json dax/Montage_100.xml stg/robot.stg; do
		check "$MOTLEY_DATA/$file" 1,2,2,3 1e6
	done
	check "$MOTLEY_DATA/dax/HEFT_paper.xml" 1,1,2 125
}

@test "JSON sums up the schedule that CSV lists" {
	motley dag "$example" --speeds 1,2,4 --bandwidth 1e7 --format json >out.json
	jq -e '.algorithm == "best" and .failure_probability == 0 and .lower_bound > 0
		and .lower_bound <= .length and .length == ([.schedule[].finish] | max)' out.json
	motley dag - --speeds 1,2,4 --bandwidth 1e7 --format csv <"$example" >out.csv
	jq -r '"task,machine,start,finish", (.schedule[] | join(","))' out.json | cmp - out.csv
}

@test "transfers are free without --bandwidth" {
	echo 'digraph { node [time=5]; a -> {b c} [size=1000] }' >graph
	motley dag graph --speeds 1,1 --format json | jq -e '.length == 10'
	motley dag graph --speeds 1,1 --bandwidth 1 --format json | jq -e '.length == 15'
}

@test "the lower bound is the longest path, or the work spread over all machines" {
	echo 'digraph { node [time=6]; a -> b; c }' >chain
	motley dag chain --speeds 1,2 --format json | jq -e '.lower_bound == 6'
	echo 'digraph { node [time=6]; a; b; c; d }' >bag
	motley dag bag --speeds 1,1 --format json | jq -e '.lower_bound == 12'
}

@test "all compares the algorithms, and best is as short as any" {
	motley dag "$example" --speeds 1,2,4 --bandwidth 1e7 --algorithm all --format json |
		jq -e 'length == 6 and .[0].algorithm == "best" and .[0].ratio == 1'
}

@test "a cluster gives its nodes' names and a chance of failure" {
	local last
	motley dag "$example" --cluster "$cluster" --algorithm heft --format json >first.json
	jq -e '.failure_probability > 0 and .failure_probability < 1' first.json
	last=$(jq -r '[.schedule[].machine] | max' first.json)
	[[ $last != m[0-9] ]]
	motley dag "$example" --cluster "$cluster" --algorithm heft --source "$last" --format json |
		jq -e --slurpfile first first.json '.schedule == $first[0].schedule
			and .failure_probability != $first[0].failure_probability'
}

@test "a sweep trades length for reliability, with a curve for each algorithm" {
	motley dag "$example" --cluster "$cluster" --algorithm all --sweep --time-limit 0.2 \
		--format json --report page.html >out.json
	jq -e 'length == 66 and (map(select(.algorithm == "rdls1"))
		| first.weight == 0 and last.failure_probability < first.failure_probability)' out.json
	[[ $(grep -c '<polyline' page.html) = 6 && $(grep -c '<circle' page.html) = 66 ]]
	motley dag "$example" --cluster "$cluster" --algorithm rdls1 --weight 300 --format json |
		jq -e --slurpfile sweep out.json '.failure_probability == ($sweep[0][]
			| select(.algorithm == "rdls1" and .weight == 300).failure_probability)'
}

@test "a seed repeats, in the page too" {
	local run
	for run in 1 2; do
		motley dag "$example" --cluster "$cluster" --seed 7 --format csv --report $run.html >$run.csv
	done
	cmp 1.csv 2.csv
	cmp 1.html 2.html
	[[ $(grep -c '<rect' 1.html) = 11 ]]
}

@test "names stay text in CSV, on a terminal and in the page" {
	cat >graph <<-'END'
		{"workflow": {"tasks": [{"name": "=1+1", "runtime": 1},
		{"name": "<script>x</script>", "runtime": 1},
		{"name": "a,\"b\"", "runtime": 1}, {"name": "\u001b[2Jé", "runtime": 1}]}}
	END
	run -0 motley dag graph --speeds 1 --format csv --report page.html
	[[ ${lines[1]} = "'=1+1,m1,"* && ${lines[3]} = '"a,""b""",m1,'* ]]
	grep -q '&lt;script&gt;' page.html
	run -1 grep -e '<script' -e $'\e' page.html
	run -0 motley dag graph --speeds 1
	[[ $output = *'?[2Jé'* ]]
}

@test "bad usage says what to do" {
	misused "--cluster slurm.conf or with --speeds" "$example"
	misused "give one FILE" --speeds 1
	misused "takes the place of" "$example" --cluster "$cluster" --bandwidth 1
	misused "--speeds takes a number" "$example" --speeds 1,0
	misused "--bandwidth takes a number" "$example" --speeds 1 --bandwidth 0
	misused "choose from best" "$example" --speeds 1 --algorithm fifo
	misused "leave out --weight" "$example" --speeds 1 --sweep --weight 2
	misused "no machine is named 'm3'" "$example" --speeds 1,2 --source m3
	cp "$example" graph
	misused "would overwrite" graph --speeds 1 --report ./graph
	cmp "$example" graph
}

@test "a missing file or an unwritable page is bad input" {
	run -1 motley dag absent --speeds 1
	run -1 motley dag "$example" --cluster absent
	[[ $output = *absent* ]]
	run -1 motley dag "$example" --speeds 1 --report absent/page.html
}

@test "a generated graph has the same length in each format" {
	local format
	for format in wfformat dot; do
		motley generate graph --tasks 50 --format $format |
			motley dag - --speeds 1,2 --bandwidth 1e7 --algorithm heft --format json | jq .length
	done >lengths
	[[ $(wc -l <lengths) = 2 && $(sort -u lengths | wc -l) = 1 ]]
}
