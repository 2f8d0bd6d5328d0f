#!/usr/bin/env bats
# Jobs joined by --dependency, with no hint and no history.

load harness

teardown() { cluster_down; }

# Four side jobs, then a chain of four, on two nodes: 12 s in order of
# submission, 8 s with the chain first. Sets took.
run_workflow() {
	local began after=() job
	cluster_up "$1" --nodes - <<-EOT
		NodeName=n[1-2] CPUs=1
		PartitionName=all Nodes=ALL Default=YES
	EOT
	scontrol update PartitionName=all State=DOWN
	for _ in 1 2 3 4; do submit -J step -t 1 --wrap 'sleep 2'; done
	for _ in 1 2 3 4; do
		job=$(submit -J step -t 1 "${after[@]}" --wrap 'sleep 2')
		after=(--dependency="afterok:$job")
	done
	began=$SECONDS
	scontrol update PartitionName=all State=UP
	wait_for_empty_queue
	took=$((SECONDS - began))
	job_is "$job" COMPLETED
	motley sandbox down
}

@test "a workflow with its long chain last ends sooner than under stock" {
	run_workflow --stock
	stock=$took
	run_workflow --motley
	echo "stock $stock s, motley $took s"
	((took + 2 <= stock))
}
