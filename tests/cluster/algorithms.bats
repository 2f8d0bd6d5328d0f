#!/usr/bin/env bats
# Algorithm= in motley.conf places a queue as `motley map` maps its matrix.

load harness
load programs

setup_file() {
	cluster_up --set GresTypes=bandwidth --nodes - <<-EOT
		NodeName=red1 CPUs=1 Features=red Gres=bandwidth:no_consume:100
		NodeName=blue1 CPUs=1 Features=blue Gres=bandwidth:no_consume:10
		PartitionName=all Nodes=ALL Default=YES
	EOT
	teach short 1 2
	teach long 4 7
	wait_for_empty_queue
}
teardown_file() { cluster_down; }
teardown() { cluster_reset; }

# The queue builds up while the partition is down, so all of it is mapped at once.
pause_with() {
	echo "Algorithm=$1" >"$MOTLEY_SANDBOX/motley.conf"
	scontrol reconfigure
	scontrol update PartitionName=all State=DOWN
}

# Sets placed to the nodes that the jobs ran on.
resume_and_collect() {
	scontrol update PartitionName=all State=UP
	wait_for_empty_queue
	placed=$(for job; do node_of "$job"; done | xargs)
}

# mapped ALGORITHM ROW...
mapped() {
	printf '%s\n' task,red1,blue1 "${@:2}" |
		motley map - --algorithm "$1" --format csv | tail -n +2 | sort |
		cut -d, -f2 | xargs
}

run_short_and_long() {
	pause_with "$1"
	resume_and_collect "$(submit_timed short_3 1 2)" "$(submit_timed long_3 4 7)"
	[[ $placed = "$(mapped "$1" a,1,2 b,4,7)" ]]
}

@test "min-min and max-min place one queue differently, each as motley map does" {
	run_short_and_long min-min
	[[ $placed = 'red1 red1' ]]
	run_short_and_long max-min
	[[ $placed = 'blue1 red1' ]]
}

@test "a job that needs bandwidth is mapped first by the QoS algorithms" {
	pause_with qos-min-min
	resume_and_collect "$(submit_timed short_4 1 2)" \
		"$(submit_timed long_4 4 7 --gres=bandwidth:50)"
	[[ $placed = "$(mapped qos-min-min a,1,2 b,4,X)" && $placed = 'blue1 red1' ]]
}
