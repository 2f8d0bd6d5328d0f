#!/usr/bin/env bats
# The SPANK plugin's options, and Slurm's --deadline. Slurm prefers red.

load harness
load programs

setup_file() {
	cat >"$BATS_FILE_TMPDIR/motley.conf" <<-EOT
		NodeName=red[1-2] Bandwidth=10Gbit
		NodeName=blue[1-2] Bandwidth=100Gbit
	EOT
	cluster_up --motley-conf "$BATS_FILE_TMPDIR/motley.conf" \
		--nodes - < <(red_and_blue 2)
	wait_for 10 log_has Mode=on
}
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

program_is() {
	[[ $(sqlite3 -cmd '.timeout 5000' "$MOTLEY_SANDBOX/state/motley/history.db" \
		"SELECT program FROM runs WHERE job_id = $1") = "$2" ]]
}

@test "the options are in each command's help" {
	for command in sbatch srun salloc; do
		run -0 $command --help
		[[ $output = *--objective=*--energy-budget=*--program=*--bandwidth=* ]]
	done
}

@test "a bad value is refused with its cause, and usual spellings are not" {
	for option in --objective=fast --energy-budget={5,-1kJ,nanJ,1e99J,2kW} \
		--program={,'a b','x;y'} --bandwidth={10Gb,0,fast}; do
		run ! submit "$option" --wrap true
		[[ $output = *"${option%%=*} takes "* ]]
	done
	for option in --objective=Energy --energy-budget={90J,1.5kWh,'3 MJ',2kwh} \
		--bandwidth={500M,1GB/s,10Gbit}; do
		submit --test-only "$option" --wrap true
	done
}

@test "--program names the class, also from a script, but not a child job's" {
	cat >"$BATS_TEST_TMPDIR/job.sh" <<-EOT
		#!/bin/sh
		#SBATCH --program=vasp-6.4
		sbatch --parsable -J child -o /dev/null --wrap true >$BATS_TEST_TMPDIR/child
	EOT
	job=$(submit -J other "$BATS_TEST_TMPDIR/job.sh")
	wait_for 10 program_is "$job" vasp-6.4
	wait_for 10 program_is "$(<"$BATS_TEST_TMPDIR/child")" child
}

@test "--bandwidth keeps a job to nodes that have it, whoever places it" {
	# shellcheck disable=SC2016
	[[ $(srun -Q --bandwidth=50Gbit sh -c 'echo $SLURMD_NODENAME') = blue? ]]
	planned=$(submit --bandwidth=100Gbit --wrap 'sleep 30')
	by_slurm=$(submit --bandwidth=12.5G -t 5 --time-min=1 --wrap 'sleep 30')
	wait_for_state "$planned" RUNNING
	wait_for_state "$by_slurm" RUNNING
	[[ $(node_of "$planned") = blue? && $(node_of "$by_slurm") = blue? ]]

	third=$(submit --bandwidth=50Gbit --wrap true)
	wait_for 5 why_is "$third" busy
}

@test "a --bandwidth that no node has is logged and ignored" {
	job=$(submit --bandwidth=1T --wrap true)
	wait_for_state "$job" COMPLETED
	[[ $(grep -c "JobId=$job: --bandwidth is ignored" "$MOTLEY_SANDBOX/slurmctld.log") = 1 ]]
}

@test "a job with a deadline is planned, unless Slurm may cut its limit" {
	roomy=$(submit --deadline=now+1hour -t 5 --wrap 'sleep 30')
	open=$(submit --deadline=now+1hour --wrap 'sleep 30')
	tight=$(submit --deadline=now+6minutes -t 5 --wrap 'sleep 30')
	for job in "$roomy" "$open" "$tight"; do
		wait_for_state "$job" RUNNING
	done
	log_has "motley: Allocate JobId=$roomy "
	[[ $(job_field "$roomy" TimeLimit) = 5:00 ]]
	run -1 log_has "motley: Allocate JobId=($open|$tight) "
}

@test "Slurm still cancels a waiting job that can no longer meet its deadline" {
	wait_for_state "$(submit -N4 --wrap 'sleep 30')" RUNNING
	job=$(submit --deadline=now+62 -t 1 --wrap true)
	sleep 3
	# Slurm looks at deadlines only after a change.
	submit --wrap true
	wait_for_state "$job" DEADLINE 10
}
