#!/usr/bin/env bats
# motley learn, beside a running controller.

load harness
load programs

setup_file() { cluster_up --nodes - < <(red_and_blue 2); }
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

# past FIRST_ID NAME RED_SECONDS BLUE_SECONDS: eight runs on each type.
past() {
	local run type at id=$1
	local -A seconds=([red]=$3 [blue]=$4)
	echo 'JobID|User|State|Submit|Start|ElapsedRaw|Timelimit|NodeList|ReqTRES|JobName'
	for run in {1..8}; do
		at=$(date -d "$((20 - run)) hours ago" +%FT%T)
		for type in red blue; do
			echo "$((id++))|$(id -un)|COMPLETED|$at|$at|${seconds[$type]}|00:01:00|${type}1|cpu=1,node=1|$2_$run"
		done
	done
}

relearned() { [[ $(grep -c 'motley: learned the history again' "$MOTLEY_SANDBOX/slurmctld.log") = "$1" ]]; }

runs_of() { [[ $(motley status --format json | jq "map(select(.program == \"$1\").runs) | add") = "$2" ]]; }

@test "the very first job lands on its faster type" {
	wait_for 20 motley_is_planning
	past 9000 render 40 4 | motley learn -
	wait_for 10 relearned 1
	job=$(submit_timed render_9 1 1)
	wait_for_state "$job" COMPLETED
	[[ $(node_of "$job") = blue* ]]
	wait_for 10 runs_of render 17
	[[ $(complaints) = 0 ]]
}

@test "a job that the plugin recorded is not doubled, and its class is the same" {
	job=$(submit_timed align_1 1 1)
	wait_for_state "$job" COMPLETED
	wait_for 10 runs_of align 1
	row="$(id -un)|COMPLETED|$(job_field "$job" SubmitTime)|$(job_field "$job" StartTime)|1|00:01:00|$(node_of "$job")|$(job_field "$job" tres-alloc)|align_1"
	run -0 motley learn - --format csv \
		--columns JobID,User,State,Submit,Start,ElapsedRaw,Timelimit,NodeList,ReqTRES,JobName \
		<<<"$job|$row"$'\n'"9100|$row"
	[[ ${lines[1]} = added,1,* && ${lines[2]} = "already known,1,"* ]]
	runs_of align 2
	[[ $(motley status --format json | jq -c 'map(select(.program == "align") | [.user, .nodes, .cpus, .gpus]) | unique | length') = 1 ]]
}

@test "it works while the controller is down" {
	kill_controller
	past 9200 fold 40 4 | motley learn -
	motley sandbox restart
	wait_for 10 runs_of fold 16
}
