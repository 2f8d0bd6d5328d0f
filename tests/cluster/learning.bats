#!/usr/bin/env bats
# From an empty history, with no hint and no motley.conf.

load harness
load programs

setup_file() { cluster_up --nodes - < <(red_and_blue 6); }
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

run_both_programs() {
	local run
	for ((run = $1; run <= $2; run++)); do
		submit_timed "align_$run" 2 8
		submit_timed "render_$run" 8 2
	done
}

# Of ten further jobs, how many land on their faster type.
count_well_placed() {
	local job count=0
	for job in $(run_both_programs "$1" $(($1 + 4))); do
		wait_for_state "$job" COMPLETED
		case $(job_field "$job" Name):$(node_of "$job") in
		align*:red* | render*:blue*) count=$((count + 1)) ;;
		esac
	done
	echo $count
}

@test "after three dozen jobs, each program lands on its faster type" {
	run_both_programs 1 18 >/dev/null
	wait_for_empty_queue 120
	(($(count_well_placed 19) >= 9))
}

@test "motley status shows what was learned" {
	run -0 motley status --format json
	jq -e '[.. | objects | select(.program? == "render")]
		| (.[] | select(.type == "blue") | .seconds) < 4
		and (.[] | select(.type == "red") | .seconds) > 6' <<<"$output"
}

@test "the history is private" {
	[[ $(stat -c %a "$MOTLEY_SANDBOX/state/motley") = 700 ]]
	[[ $(stat -c %a "$MOTLEY_SANDBOX/state/motley/history.db") = 600 ]]
}

@test "it still holds after kill -9 and a restart" {
	kill_controller
	motley sandbox restart
	(($(count_well_placed 24) >= 9))
	[[ $(complaints) = 0 ]]
}
