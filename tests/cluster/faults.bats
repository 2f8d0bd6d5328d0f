#!/usr/bin/env bats
# In doubt, it is stock Slurm.

load harness
load programs

teardown() { cluster_down; }

a_job_runs() { wait_for_state "$(submit --wrap true)" COMPLETED 10; }

runs_saved() {
	[[ $(sqlite3 -readonly "$MOTLEY_SANDBOX/state/motley/history.db" \
		'SELECT count(*) FROM runs') -ge $1 ]]
}

@test "switching on and off loses no running, pending or held job" {
	cluster_up --stock --nodes - < <(red_and_blue 1)
	go=$BATS_TEST_TMPDIR/go
	waiter() { submit "$@" --wrap "until [ -e $go ]; do sleep 0.2; done"; }
	jobs=("$(waiter)" "$(waiter)" "$(waiter)" "$(waiter --array=1-2)" "$(waiter --hold)")
	wait_for_state "${jobs[1]}" RUNNING
	before=$(squeue -h -S i -o '%i %T %N')

	for side in --motley --stock --motley; do
		motley sandbox restart $side
		[[ $(squeue -h -S i -o '%i %T %N') = "$before" ]]
	done
	touch "$go"
	scontrol release "${jobs[4]}"
	for job in "${jobs[@]}"; do wait_for_state "$job" COMPLETED; done
	log_has 'motley: Allocate'
}

@test "a bad motley.conf costs one log line, until it is mended" {
	printf '# ours\nOvertakeTme=60\n' >"$BATS_TEST_TMPDIR/motley.conf"
	cluster_up --motley-conf "$BATS_TEST_TMPDIR/motley.conf" --nodes - < <(red_and_blue 1)
	a_job_runs
	[[ $(complaints) = 1 ]]
	log_has 'motley.conf:2: .*OvertakeTme'
	run ! motley_is_planning

	echo OvertakeTime=60 >"$MOTLEY_SANDBOX/motley.conf"
	scontrol reconfigure
	wait_for 10 motley_is_planning
	a_job_runs
	log_has 'motley: Allocate'

	echo 'NodeType=a Nodes=red[1-' >"$MOTLEY_SANDBOX/motley.conf"
	scontrol reconfigure
	wait_for 10 log_has 'motley.conf:1: '
	a_job_runs
	[[ $(complaints) = 2 ]]
}

@test "a corrupt history costs one log line, and learning starts again" {
	cluster_up --nodes - < <(red_and_blue 1)
	a_job_runs
	wait_for 10 runs_saved 1
	kill_controller
	yes garbage | head -c 20000 >"$MOTLEY_SANDBOX/state/motley/history.db"
	motley sandbox restart
	a_job_runs
	wait_for 10 runs_saved 1
	[[ $(complaints) = 1 ]]
	log_has 'error: motley: .*history.db'
}

@test "a history that cannot be opened costs one log line" {
	cluster_up --stock --nodes - < <(red_and_blue 1)
	touch "$MOTLEY_SANDBOX/state/motley"
	motley sandbox restart --motley
	a_job_runs
	a_job_runs
	[[ $(complaints) = 1 ]]
}

@test "with another SelectType, motley says that it is off" {
	cluster_up --set SelectType=select/linear --set SelectTypeParameters=CR_Memory
	a_job_runs
	[[ $(complaints) = 1 ]]
	log_has 'motley: off, because SelectType'
}
