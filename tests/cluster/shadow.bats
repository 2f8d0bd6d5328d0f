#!/usr/bin/env bats
# Mode=shadow: motley learns and explains, and Slurm places.

load harness
load programs

setup_file() {
	echo Mode=shadow >"$BATS_FILE_TMPDIR/shadow.conf"
	cluster_up --motley-conf "$BATS_FILE_TMPDIR/shadow.conf" \
		--nodes - < <(red_and_blue 2)
	wait_for 10 log_has 'motley: Mode=shadow'
	teach render 5 1
	wait_for_empty_queue
}
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

# explained JOB FILTER: whether jq's filter holds for the job's explanation.
explained() { motley explain --format json "$1" | jq -e ".[0] | $2" >/dev/null; }

occupy() {
	local job
	job=$(submit --time=1 "$@" --wrap 'sleep 60')
	wait_for_state "$job" RUNNING && echo "$job"
}

times_logged() { (($(grep -c "$1" "$MOTLEY_SANDBOX/slurmctld.log") == $2)); }

@test "motley status shows what it learned in shadow" {
	run -0 motley status --format json
	jq -e '[.. | objects | select(.program? == "render")]
		| (.[] | select(.type == "blue") | .seconds) < 3
		and (.[] | select(.type == "red") | .seconds) > 4' <<<"$output"
}

@test "a job lands where the Weights say, and explain names the faster type" {
	job=$(submit_timed render_3 5 1)
	wait_for_state "$job" COMPLETED
	[[ $(node_of "$job") = red1 ]]
	run -0 motley explain "$job"
	[[ $output = *"motley would have put it on blue. Slurm put it on red."* ]]
}

@test "so does one that Slurm starts before any plan" {
	job=$(srun --immediate=2 --job-name=render_4 --time=1 \
		sh -c 'sleep 5; printenv SLURM_JOB_ID')
	[[ $(node_of "$job") = red1 ]]
	explained "$job" '.shadow and .type == "blue" and .slurm_type == "red"'
}

@test "with no room on the faster type, it agrees with Slurm" {
	occupy --nodelist='blue[1-2]'
	job=$(occupy --job-name=render_5)
	explained "$job" '.shadow and .type == "red" and .slurm_type == "red"'
}

@test "a waiting job gets a shadow note, and Slurm starts it" {
	blocker=$(occupy --nodes=4)
	job=$(submit_timed render_6 5 1)
	wait_for 10 explained "$job" '.shadow and .why == "busy" and .type == "blue"'
	scancel "$blocker"
	wait_for_state "$job" RUNNING
	run ! log_has 'motley: Allocate'
}

@test "scontrol reconfigure switches to on, and back" {
	echo Mode=on >"$MOTLEY_SANDBOX/motley.conf"
	scontrol reconfigure
	wait_for 10 log_has 'motley: Mode=on'
	job=$(submit_timed render_7 5 1)
	wait_for_state "$job" COMPLETED
	[[ $(node_of "$job") = blue* ]]
	explained "$job" '.type == "blue" and (.shadow | not)'

	echo mode=Shadow >"$MOTLEY_SANDBOX/motley.conf"
	scontrol reconfigure
	wait_for 10 times_logged 'motley: Mode=shadow' 2
	[[ $(node_of "$(occupy --job-name=render_8)") = red1 && $(complaints) = 0 ]]
}
