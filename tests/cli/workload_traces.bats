#!/usr/bin/env bats
# jobs.csv and SWF, seen through the schedule that motley replay prints.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%s\n' 'NodeName=a CPUs=1 Features=K80' 'PartitionName=p Nodes=ALL Default=YES' >slurm.conf
	printf '%s\n' job,user,name,submit,nodes,time_limit,run:K80 \
		2,bob,align,5,1,600,20.5 1,ann,solve,0,1,600,100 >jobs.csv
}

replay() { motley replay --policy stock --format csv "$@"; }

# job,submit,start,end of each job, on one line.
times_of() { replay "$@" | tail -n +2 | cut -d, -f1-4 | sort | xargs; }

@test "jobs.csv is read however it is saved" {
	for edit in '' 's/,/;/g; s/20\.5/20,5/' 's/,/\t/g; s/$/\r/' 's/([^,]*),(.*)/\2,\1/' \
		'1s/.*/March\n\nJob,User,Name,Submit,Nodes,Time Limit,Run:K80\n,,,/'; do
		[[ $(sed -E "$edit" jobs.csv | times_of - --cluster slurm.conf) = "1,0,0,100 2,5,100,120.5" ]]
	done
}

@test "a fault in jobs.csv gets its line and cause" {
	run -1 replay - --cluster slurm.conf < <(sed 's/,100$/,soon/' jobs.csv)
	[[ $output = *":3: run:K80 is 'soon', not a number"* ]]
	run -1 replay - --cluster slurm.conf < <(sed 's/,100$/,"1,200"/' jobs.csv)
	[[ $output = *":3: "*"thousands or decimals"* ]]
	run -1 replay - --cluster slurm.conf < <(cut -d, -f1-4,6- jobs.csv)
	[[ $output = *":1: no column 'nodes'" ]]
}

@test "SWF jobs take requested processors, and end at the requested time" {
	cat >trace <<-EOT
		; MaxNodes: 1
		; MaxProcs: 4
		1 0 -1 500 4 -1 -1 2 100 -1 1 1 1 1 1 1 -1 -1
		2 0 -1 30 2 -1 -1 -1 100 -1 1 1 1 1 1 1 -1 -1 {7,8} queue
		3 0 -1 -1 1 -1 -1 1 100 -1 5 1 1 1 1 1 -1 -1
		4 0 -1 10 1 -1 -1 1 100 -1 1 1 1 1 1 1 -1 -1
	EOT
	[[ $(times_of trace) = "1,0,0,100 2,0,0,30 4,0,30,40" ]]
	run -1 replay - < <(sed '$s/ -1 -1$//' trace)
	[[ $output = *":6: field 17 is missing"* ]]
}

@test "every public trace is read, with Gaussier's counts for KTH and CTC" {
	[[ -d $MOTLEY_DATA/swf ]] || skip "no public data"
	declare -A jobs=([KTH]=28481 [CTC]=77199 [CEA]=295540 [LLNL]=113613 [metacentrum]=17898)
	for file in "$MOTLEY_DATA"/swf/{,reference/}*.swf.gz; do
		name=${file##*/}
		echo "$name"
		[[ $(replay "$file" | tail -n +2 | wc -l) = "${jobs[${name%%-*}]}" ]]
	done
}
