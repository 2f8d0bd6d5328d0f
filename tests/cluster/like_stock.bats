#!/usr/bin/env bats
# What users ask of Slurm holds with motley on. Each scenario runs on both.

load harness
load programs

setup_file() {
	cluster_up --stock --set Licenses=tool:1 --nodes - <<-EOT
		$(red_and_blue 2 2)
		NodeName=gpu1 CPUs=4 RealMemory=4000 Features=gpu Gres=gpu:big:2 Weight=3
		PartitionName=all Nodes=ALL Default=YES
		PartitionName=blues Nodes=blue[1-2]
		PartitionName=cards Nodes=gpu1
	EOT
}
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

start() {
	job=$(submit "$@" --wrap 'sleep 60')
	wait_for_state "$job" RUNNING 10
}

stays_pending() {
	job=$(submit "$@" --wrap 'sleep 60')
	sleep 1.2
	job_is "$job" PENDING
}

node_choices() {
	start --constraint=blue && [[ $(node_of "$job") = blue1 ]] || return
	start --constraint='gpu|blue' --exclude='blue[1-2]' &&
		[[ $(node_of "$job") = gpu1 ]] || return
	start --nodelist=blue2 && [[ $(node_of "$job") = blue2 ]] || return
	start --exclude=red1 && [[ $(node_of "$job") = red2 ]] || return
	start --partition=cards,blues --constraint=gpu &&
		[[ $(node_of "$job") = gpu1 ]] || return
	start --nodes=5 || return
	run ! submit --constraint=green --wrap true
}

shared_nodes() {
	start --gpus=1 && [[ $(node_of "$job") = gpu1 ]] || return
	start --gres=gpu:big:1 && first=$job && stays_pending --gpus=1 || return
	scancel "$first" && wait_for_state "$job" RUNNING 10 || return
	start -w red1 --mem=3000 && stays_pending -w red1 --mem=3000 || return
	scancel "$job" && start -w blue1 && stays_pending -w blue1 --exclusive || return
	# Only the leftovers of several nodes add up to eight CPUs.
	scancel "$job" && start --ntasks=8 --mem-per-cpu=100
}

waiting_rules() {
	first=$(submit --wrap 'sleep 2; exit 1')
	after_any=$(submit --dependency="afterany:$first" --wrap true)
	after_ok=$(submit --dependency="afterok:$first" --wrap true)
	wait_for_state "$first" RUNNING && job_is "$after_any" PENDING &&
		wait_for_state "$after_any" COMPLETED && job_is "$after_ok" PENDING || return
	start --licenses=tool && stays_pending --licenses=tool || return
	stays_pending --begin=now+600 || return
	array=$(submit --array=1-4%2 --wrap 'sleep 60') && sleep 1.2
	[[ $(job_field "$array" State | grep -c RUNNING) = 2 ]]
}

heterogeneous_job() {
	job=$(submit -C red : -C blue --wrap 'sleep 1')
	wait_for_state "$job" COMPLETED || return
	[[ $(node_of "$job" | sort | tr '\n' ' ') = 'blue1 red1 ' ]]
}

maintenance() {
	scontrol create reservation=works starttime=now+300 duration=10 \
		user=root flags=maint nodes='red[1-2]' >/dev/null
	start --time=60 && [[ $(node_of "$job") = blue1 ]] || return
	start --time=2 -C red && stays_pending --time=60 -C red || return
	scontrol delete reservation=works && wait_for_state "$job" RUNNING
}

@test "stock: constraints, node lists, exclusions and partitions" { node_choices; }
@test "stock: GPUs, memory and CPUs on shared nodes" { shared_nodes; }
@test "stock: dependencies, licences, start times and throttles" { waiting_rules; }
@test "stock: a heterogeneous job" { heterogeneous_job; }
@test "stock: a maintenance window" { maintenance; }

@test "motley is switched on" {
	motley sandbox restart --motley
	wait_for 10 motley_is_planning
}

@test "motley: constraints, node lists, exclusions and partitions" { node_choices; }
@test "motley: GPUs, memory and CPUs on shared nodes" { shared_nodes; }
@test "motley: dependencies, licences, start times and throttles" { waiting_rules; }
@test "motley: a heterogeneous job" { heterogeneous_job; }
@test "motley: a maintenance window" { maintenance; }

@test "it was motley that started them" {
	since=$(sed -n '/is planning/,$p' "$MOTLEY_SANDBOX/slurmctld.log")
	(($(grep -c 'motley: Allocate' <<<"$since") >= 20))
	# All but the parts of the heterogeneous job.
	run ! grep -E 'sched: Allocate|_start_job: Started JobId=[0-9]+ ' <<<"$since"
	[[ $(complaints) = 0 ]]
}
