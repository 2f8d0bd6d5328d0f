#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%s\n' 'NodeName=n[1-2] CPUs=1 Features=all' \
		'PartitionName=all Nodes=ALL Default=YES' >slurm.conf
	printf '%s\n' job,user,name,submit,nodes,time_limit,run:all \
		1,u,wide,0,2,9000,7200 >jobs.csv
}

replay() { motley replay jobs.csv --cluster slurm.conf --failures "$@"; }

@test "a job whose node fails starts again after the repair" {
	printf 'Failures in May\r\nEnd;Node;Start\r\n\r\n5000;n2;3600\r\n' >failures.csv
	for policy in stock motley; do
		run -0 replay failures.csv --policy $policy --format csv
		[[ ${lines[1]} = '1,0,5000,12200,n[1-2],'* ]]
	done
	replay failures.csv --format json |
		jq -e '.measures[] | select(.measure == "lost_node_hours") | .motley == 2'
}

@test "a bad list of failures gets file, line and cause" {
	run -1 replay - <<<$'node,start,end\nn3,1,2'
	[[ $output = *":2: the cluster has no node 'n3'" ]]
	run -1 replay - <<<$'node,start,end\nn1,5,2'
	[[ $output = *":2: the failure ends before it starts" ]]
	run -1 replay - <<<$'node,start,end\nn1,noon,2'
	[[ $output = *":2: 'noon' is not a time"* ]]
	run -1 replay - <<<$'node;start;end\nn1;3.600;5.000'
	[[ $output = *":2: the point in '3.600'"* ]]
	run -1 replay - <<<'n1,1,2'
	[[ $output = *"no header"* ]]
}
