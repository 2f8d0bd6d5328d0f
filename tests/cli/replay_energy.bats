#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

HEADER=job,user,name,submit,nodes,time_limit,run:a

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cat >slurm.conf <<-EOT
		NodeName=n[1-2] CPUs=4 Features=a
		PartitionName=all Nodes=ALL Default=YES
	EOT
	echo 'NodeName=n[1-2] Watts=400 IdleWatts=100' >motley.conf
	# In four hours, one node is busy for the first and the last.
	printf '%s\n' $HEADER 1,ann,x,0,1,0,3600 2,ann,x,10800,1,0,3600 >jobs.csv
}

replay() {
	motley replay "${JOBS:-jobs.csv}" --cluster slurm.conf --format csv "$@"
}

# uses KWH [OPTION...]: under both policies.
uses() {
	replay "${@:2}" | awk -F, -v want="$1" '
		$1 == "energy_kwh" { print; ok = ($2 - want) ^ 2 + ($3 - want) ^ 2 < 1e-10 && $4 == 1 }
		END { exit !ok }'
}

# The seconds, MHz and joules of the last job.
last_job() {
	replay --policy motley "$@" | awk -F, 'END { print $4 - $3, $11, $12 }'
}

# Long jobs of one program, one after another, with ample limits.
write_campaign() {
	echo 'NodeName=n[1-2] Frequencies=2000,1600 Watts=400,200 IdleWatts=10' >motley.conf
	echo "$HEADER,$1" >jobs.csv
	for j in {1..30}; do echo "$j,ann,x,$((j * 10000)),1,9000,1000,$2"; done >>jobs.csv
}

@test "busy and idle nodes add up" {
	uses 1.4 # 2 h at 400 W, 6 h at 100 W
	[ "$(last_job)" = "3600  1440000" ]
}

@test "without power figures there is no measure and no column" {
	rm motley.conf
	[[ $(replay) != *energy* ]]
	[[ $(replay --policy stock | head -1) = *,program ]]
}

@test "nodes sleep only with both SuspendTime and SleepWatts" {
	cp slurm.conf awake.conf
	echo SuspendTime=1800 >>slurm.conf
	uses 1.4
	echo 'NodeName=n[1-2] SleepWatts=20' >>motley.conf
	uses 1.0 # 1.5 h and 3.5 h asleep, each saving 80 W
	mv awake.conf slurm.conf
	uses 1.4
}

@test "a partition's SuspendTime and the exclusions apply" {
	echo 'NodeName=n[1-2] SleepWatts=20' >>motley.conf
	printf '%s\n' SuspendTime=60 'PartitionName=long Nodes=ALL SuspendTime=3600' \
		'PartitionName=short Nodes=n2 SuspendTime=10' >>slurm.conf
	uses 1.08 # 1 h and 3 h asleep
	echo SuspendExcParts=short >>slurm.conf
	uses 1.32
	echo SuspendExcNodes=n1 >>slurm.conf
	uses 1.4
	echo SuspendTime=soon >>slurm.conf
	run -1 replay
	[[ $output = *"slurm.conf: SuspendTime takes seconds"* ]]
}

@test "a job's own watts replace the node's, unless empty" {
	printf '%s\n' $HEADER,Watts:a 1,ann,x,0,2,0,3600,250 2,ann,x,10800,1,0,3600, >jobs.csv
	uses 1.4 # 2 h at 250 W, 1 h at 400 W, 5 h at 100 W
	[[ $(replay --policy stock | sed -n 2p) = *,1800000 ]]
}

@test "jobs that share a node draw by their CPUs" {
	echo '1 0 0 3600 1 -1 -1 1 7200 -1 1 1 1 1 1 1 -1 -1' >trace.swf
	JOBS=trace.swf uses 0.275 # a quarter of a node at 400 W, the rest at 100 W
}

@test "a run that a failure ends has used energy" {
	printf '%s\n' $HEADER 1,ann,x,0,2,0,3600 >jobs.csv
	printf '%s\n' node,start,end n1,1800,3600 >failures.csv
	uses 1.3 --failures failures.csv # both nodes: 1.5 h at 400 W, 0.5 h at 100 W
}

@test "energy is unknown if a job runs on a type with no figure" {
	echo 'NodeName=n[1-2] Frequencies=2000,1000' >motley.conf
	run -0 replay
	[[ $output = *"energy_kwh,,,,"* && $output = *"has no Watts"* ]]
}

@test "a lower frequency stretches a job by its sensitivity" {
	write_campaign sensitivity 0.2
	[ "$(last_job)" = "1000 2000 400000" ]
	[ "$(last_job --objective energy)" = "1050 1600 210000" ]
}

@test "a job's own watts fall with the node's; with no sensitivity, time goes with the clock" {
	write_campaign watts:a 300
	[ "$(last_job --objective energy)" = "1250 1600 187500" ]
}

@test "the objective is the partition's, unless the option gives one" {
	write_campaign sensitivity 0
	echo 'PartitionName=all Objective=energy' >>motley.conf
	[ "$(last_job)" = "1000 1600 200000" ]
	[ "$(last_job --objective time)" = "1000 2000 400000" ]
	[[ $(replay --policy stock) != *,1600,* ]]
	run -2 replay --objective thrift
}

@test "bad energy columns are refused with line and cause" {
	printf '%s\n' $HEADER,sensitivity 1,ann,x,0,1,0,60,-1 >jobs.csv
	run -1 replay
	[[ $output = *"jobs.csv:2: sensitivity is '-1', not a number from 0 to 10" ]]
	printf '%s\n' $HEADER,watts:b 1,ann,x,0,1,0,60,100 >jobs.csv
	run -1 replay
	[[ $output = *"'watts:b' has no run: column"* ]]
}
