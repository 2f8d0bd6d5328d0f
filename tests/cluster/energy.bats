#!/usr/bin/env bats
# A frequency, from the plan to what slurmstepd is asked to set. The nodes draw
# so much less at 1800 MHz that any program saves energy there.
# shellcheck disable=SC2016

load harness
load programs

LOW=1800000

setup_file() {
	cat >"$BATS_FILE_TMPDIR/motley.conf" <<-EOT
		NodeName=n[1-2] Frequencies=2000,1800 Watts=400,200 IdleWatts=50
		PartitionName=green Objective=energy
	EOT
	cluster_up --motley-conf "$BATS_FILE_TMPDIR/motley.conf" \
		--set TaskPlugin=task/affinity \
		--set DebugFlags=NO_CONF_HASH,CpuFrequency --set SlurmdDebug=verbose \
		--set LaunchParameters=batch_step_set_cpu_freq --nodes - <<-EOT
			NodeName=n[1-2] CPUs=2
			PartitionName=main Nodes=ALL Default=YES
			PartitionName=green Nodes=ALL
		EOT
	wait_for 10 motley_is_planning
	# Without runs to go by, no job is known to be safe from its limit.
	for _ in 1 2; do
		submit -J solve -t 60 --exclusive --wrap 'sleep 1' >/dev/null
	done
	wait_for_empty_queue
}
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

# A job whose one step writes down its frequency, before the script runs $THEN.
solve() {
	submit -J solve -t 60 --output="$BATS_FILE_TMPDIR/%j.out" "$@" \
		--wrap "srun -n1 ${STEP:-} sh -c 'printenv SLURM_CPU_FREQ_REQ || echo none'; ${THEN:-sleep 1}"
}

step_had() { grep -qsx "$2" "$BATS_FILE_TMPDIR/$1.out"; }
record_has_frequency() { [[ $(scontrol show job "$1") = *CPU_max_freq* ]]; }
explained() { motley explain --format json "$1" | jq -r ".[0].$2"; }

slurmd_was_asked() {
	grep -qE "\[$1\].* request: .* max=\( *$LOW " "$MOTLEY_SANDBOX"/run/slurmd-*.log
}

slowdown_is() {
	[[ $(sqlite3 -cmd '.timeout 5000' "$MOTLEY_SANDBOX/state/motley/history.db" \
		"SELECT round(slowdown, 2) FROM runs WHERE job_id = $1") = "$2" ]]
}

@test "the planned frequency reaches the script, its steps and the history" {
	job=$(solve --exclusive --objective=energy)
	wait_for_state "$job" COMPLETED
	step_had "$job" $LOW
	slurmd_was_asked "$job.0"
	slurmd_was_asked "$job.batch"
	[[ $(explained "$job" mhz) = 1800 ]]
	(($(explained "$job" joules) > 0))
	run -0 motley explain "$job"
	[[ $output = *"Frequency: 1800 MHz"*"Expected energy: "* ]]
	wait_for 5 slowdown_is "$job" 1.11
}

@test "the default objective and a shared node get no frequency" {
	for job in "$(solve --exclusive)" "$(solve -p green --exclusive --objective=time)" \
		"$(solve -p green)"; do
		wait_for_state "$job" COMPLETED
		step_had "$job" none
		[[ $(explained "$job" mhz) = null ]]
		run -1 slurmd_was_asked "$job.batch"
	done
}

@test "the user's own frequency wins, however it is given" {
	for job in "$(solve -p green --exclusive --cpu-freq=1900000)" \
		"$(SLURM_CPU_FREQ_REQ=1900000 solve -p green --exclusive)" \
		"$(STEP=--cpu-freq=1900000 solve -p green --exclusive)"; do
		wait_for_state "$job" COMPLETED
		step_had "$job" 1900000
		[[ $(explained "$job" mhz) = null ]]
		run -1 slurmd_was_asked "$job.batch"
	done
}

@test "neither the rest of an array nor a child job inherits it" {
	child="sbatch -Q -o $BATS_FILE_TMPDIR/child.out --wrap 'printenv SLURM_CPU_FREQ_REQ || echo none'"
	job=$(THEN="$child; sleep 30" solve -p green --exclusive --array=1-3%1)
	wait_for 10 step_had child none
	record_has_frequency "${job}_1"
	run -1 record_has_frequency "${job}_3"
}

@test "it outlasts a restart of the controller, but not a requeue" {
	job=$(THEN='sleep 60' solve -p green --exclusive)
	wait_for 10 step_had "$job" $LOW
	motley sandbox restart
	wait_for 10 planning_again
	record_has_frequency "$job"
	scontrol requeuehold "$job"
	wait_for_state "$job" PENDING
	run -1 record_has_frequency "$job"
	wait_for 5 slowdown_is "$job" 1.11
	# slurmd refuses a launch in the second in which it revoked the last.
	sleep 2
	# With a TimeMin, Slurm starts it.
	scontrol update JobId="$job" TimeMin=1 StartTime=now
	scontrol release "$job"
	wait_for 20 step_had "$job" none
}

planning_again() { (($(grep -c 'motley: Mode=on' "$MOTLEY_SANDBOX/slurmctld.log") > 1)); }

@test "shadow mode sets none" {
	echo Mode=shadow >>"$MOTLEY_SANDBOX/motley.conf"
	scontrol reconfigure
	wait_for 10 log_has Mode=shadow
	job=$(solve -p green --exclusive)
	wait_for 10 step_had "$job" none
}
