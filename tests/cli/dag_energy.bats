#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() {
	example=$BATS_TEST_DIRNAME/../../etc/examples/workflow.dot
	cluster=$BATS_TEST_DIRNAME/../../etc/examples/cluster/slurm.conf
	cd "$BATS_TEST_TMPDIR" || return
	echo '{"workflow": {"tasks": [{"name": "a", "runtime": 10}]}}' >one
}

# holds CONDITION ARGUMENT...
holds() {
	motley dag "${@:2}" --format json >out.json
	cat out.json
	jq -e "def near(\$x): (. - \$x | fabs) <= 1e-5 * \$x; $1" out.json
}

misused() {
	run -2 motley dag one --speeds 1 "${@:2}"
	echo "$output"
	[[ $output = *"$1"* ]]
}

@test "schedules keep precedence, durations and one task to a core" {
	local algorithm
	cat >slurm.conf <<-'END'
		NodeName=n1 Sockets=2 CoresPerSocket=2
		NodeName=n2 CPUs=1
	END
	cat >motley.conf <<-'END'
		NodeName=n[1-2] Bandwidth=1e8 Frequencies=3000,2000,1200
		NodeName=n1 Watts=400,230,150
		NodeName=n2 Speed=2 Watts=150
	END
	motley generate graph --tasks 24 --bandwidth 1e8 >flow
	for algorithm in best bu-ct bu-en bu-rb; do
		motley dag flow --cluster slurm.conf --algorithm $algorithm --interference 0 \
			--deadline 10min --energy-budget 1MJ --samples 64 --format json >out.json
		jq -e --slurpfile graph flow '
			$graph[0].workflow as $flow | INDEX(.schedule[]; .task) as $at
			| INDEX($flow.specification.files[]; .id) as $file
			| INDEX($flow.specification.tasks[]; .id) as $task
			| ([.schedule[].finish] | max * 1e-5) as $slack
			| def transfer($from; $to): if $at[$from].node == $at[$to].node then 0 else
				[$task[$from].outputFiles[] | select(IN($task[$to].inputFiles[]))
					| $file[.].sizeInBytes] | add / 1e8 end;
			(.schedule | length) == 24
			and all(.schedule[]; (.machine | test("^(n1:[0-3]|n2)$"))
				and .mhz == [3000, 2000, 1200][.pstate])
			and all($flow.execution.tasks[]; $at[.id] as $row
				| .runtimeInSeconds * 3000 / $row.mhz / {n1: 1, n2: 2}[$row.node]
				| (. - $row.finish + $row.start | fabs) <= $slack)
			and all($task[]; .id as $child | all(.parents[];
				$at[.].finish + transfer(.; $child) <= $at[$child].start + $slack))
			and all(.schedule | group_by(.machine)[] | sort_by(.start, .finish); . as $rows
				| all(range(1; length); $rows[. - 1].finish <= $rows[.].start))' out.json
	done
}

@test "a plain machine draws what the paper's figures give by hand" {
	# Memory 4 W, the disk (9.5 + 7) / 2 W and an idle NIC 1.5 W come to 13.75 W.
	holds '.mean_time == 10 and (.mean_energy | near(10 * (130 + 13.75)))' \
		one --speeds 1 --algorithm bu-ct --variation 0
	holds '.schedule[0].pstate == 4 and (.mean_time | near(20.736))
		and (.mean_energy | near(1300 * pow(1.075 / 1.475; 2) + 20.736 * 13.75))' \
		one --speeds 1 --algorithm bu-en --variation 0
}

@test "a site's watts give the energy, and each limit picks the frequency" {
	printf 'NodeName=n1 Sockets=2\nNodeName=n2\n' >slurm.conf
	cat >motley.conf <<-'END'
		NodeName=n1 Frequencies=3000,1500 Watts=400,120 IdleWatts=40 SleepWatts=5
		NodeName=n2 Speed=0.01 Watts=900 SleepWatts=7
	END
	# One socket of n1 works, the other idles at 20 W, and n2 sleeps.
	holds '.schedule[0].mhz == 3000 and (.mean_energy | near(10 * (200 + 20 + 7)))
		and .robustness == 1' one --cluster slurm.conf --variation 0 --deadline 15
	holds '.schedule[0].mhz == 1500 and (.mean_energy | near(20 * (60 + 20 + 7)))
		and .robustness == 1' one --cluster slurm.conf --variation 0 --energy-budget 2kJ
	holds '.robustness == 0' \
		one --cluster slurm.conf --variation 0 --deadline 15 --energy-budget 2kJ
}

@test "a node without Watts is named, and --c1 sets its idle power" {
	echo 'NodeName=n1 Sockets=2' >slurm.conf
	run -0 motley dag one --cluster slurm.conf --deadline 99
	[[ $output = *"no Watts for n1"*"robustness 1 (95 %"* ]]
	holds '.mean_energy | near(1437.5 + 0.5 * 1300 * pow(1.075 / 1.475; 2) / 2.0736)' \
		one --cluster slurm.conf --algorithm bu-ct --variation 0 --c1 50%
}

@test "robustness is the chance of the gamma distribution" {
	# With shape 16, 53.3 % of runs take less than the mean.
	holds '.samples == 10000 and (.robustness - 0.533 | fabs) < 0.02
		and .robustness_low < .robustness and .robustness < .robustness_high
		and (.robustness_high - .robustness_low - 0.0196 | fabs) < 0.001' \
		one --speeds 1 --deadline 10 --samples 10000
}

@test "limits take units" {
	local time energy
	for time in 5400 5400s 90min '1.5 H' 90:00 1:30:00 0-1:30; do
		holds '.deadline == 5400 and .energy_budget == null' \
			one --speeds 1 --algorithm bu-ct --deadline "$time"
	done
	for energy in 7.2e6 7200000J 7200kJ 7.2MJ 2000Wh '2 kwh'; do
		holds '.energy_budget == 7200000' one --speeds 1 --algorithm bu-ct --energy-budget "$energy"
	done
}

@test "all compares four algorithms, and the page shows samples, limits and front" {
	holds 'map(.algorithm) == ["best", "bu-ct", "bu-en", "bu-rb"]
		and .[1].mean_time < .[2].mean_time and .[2].mean_energy < .[1].mean_energy' \
		"$example" --speeds 1,1,2 --algorithm all --deadline 3h --energy-budget 2MJ \
		--samples 200 --report page.html
	[[ $(grep -c '<rect' page.html) = 11 && $(grep -c '<circle' page.html) -gt 205 ]]
	[[ $(grep -c '>deadline<' page.html) -ge 2 && $(grep -c '>budget<' page.html) -ge 1 ]]
}

@test "a seed repeats, in the page too" {
	local run
	for run in 7a 7b 8a; do
		motley dag "$example" --cluster "$cluster" --deadline 3h --seed "${run%?}" \
			--samples 64 --format csv --report $run.html >$run.csv
	done
	[[ $(head -n 1 7a.csv) = task,machine,start,finish,pstate,mhz,node ]]
	cmp 7a.csv 7b.csv
	cmp 7a.html 7b.html
	run -1 cmp 7a.html 8a.html
}

@test "bad usage says what to do" {
	misused "--algorithm is best, bu-ct" --deadline 5 --algorithm heft
	misused "--algorithm is best, bu-ct" --energy-budget 5 --algorithm rdls3
	misused "concern failures" --deadline 5 --sweep
	misused "concern failures" --algorithm bu-en --weight 2
	misused "need --deadline" --variation 0.1
	misused "--deadline takes a time above 0" --deadline 0
	misused "--deadline takes a time above 0" --deadline 1,5
	misused "--deadline takes a time above 0" --deadline=-5
	misused "kWh or MWh" --energy-budget 5kW
	misused "kWh or MWh" --energy-budget 5mJ
	misused "0.25 or 25%" --deadline 5 --c1 25
	misused "--samples takes" --deadline 5 --samples 0
}

@test "far inside both limits, best wastes no energy on a wider margin" {
	motley dag "$example" --cluster "$cluster" --deadline 3h --energy-budget 8MJ \
		--algorithm all --format csv >all.csv
	awk -F, '$1 == "best" { best = $3 } $1 == "bu-rb" { plain = $3 }
		END { exit !(best > 0 && best <= 1.05 * plain) }' all.csv
}
