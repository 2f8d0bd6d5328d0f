#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cat >slurm.conf <<-EOT
		SelectType=select/cons_tres
		SelectTypeParameters=CR_Core_Memory
		NodeName=old[1-2] CPUs=4 RealMemory=8000 Features=old,ib Weight=1
		NodeName=new[1-2] CPUs=4 RealMemory=8000 Features=new,ib Weight=2
		PartitionName=all Nodes=ALL Default=YES DefaultTime=10 MaxTime=600
		PartitionName=urgent Nodes=new1 PriorityTier=5
		PartitionName=calm Nodes=new1
	EOT
	echo 'JobID|User|JobName|Partition|Submit|Start|End|State|Timelimit|NodeList|NNodes|NCPUS|ReqMem|Constraints' >sacct.txt
}

need() {
	[[ -d ${MOTLEY_DATA:-}/$1 ]] || skip "no $1 in \$MOTLEY_DATA"
}

# record ID NAME PARTITION SUBMIT SECONDS STATE LIMIT NODE [MEMORY [CONSTRAINT]]
record() {
	local at=$((1700000000 + $4)) time='%(%Y-%m-%dT%H:%M:%S)T'
	# shellcheck disable=SC2059
	printf "$1|ana|$2|$3|$time|$time|$time|$6|$7|$8|1|4|${9:-1G}|${10:-}\n" \
		$at $at $((at + $5)) >>sacct.txt
}

# A program that takes three times as long on the old nodes.
write_history() {
	local j
	for j in {1..60}; do
		if ((j % 2)); then
			record "$j" "fold_$j" all $((j * 400)) 900 COMPLETED 01:00:00 old1
		else
			record "$j" "fold_$j" all $((j * 400)) 300 COMPLETED 01:00:00 new1
		fi
	done
}

# Each job's id, seconds, nodes and outcome under stock.
runs() {
	motley replay sacct.txt --cluster slurm.conf --policy stock --format csv |
		awk -F, 'NR > 1 { print $1, $4 - $3, $5, $8 }'
}

@test "a job keeps its own time, and is estimated on other types" {
	write_history
	record 61 fold_61 all 30000 3610 TIMEOUT 01:00:00 old1
	record 62 fold_62 all 40000 77 FAILED 01:00:00 new1
	record 63 fold_63 all 50000 88 CANCELLED 01:00:00 new1
	record 64 fold_64 all 60000 3605 COMPLETED 01:00:00 old1
	runs >out
	grep -x '1 900 old1 completed' out
	awk '$1 == 2 && $3 == "old2" && $2 > 750 && $2 < 1050' out | grep .
	tail -4 out | diff - <(printf '%s\n' '61 3600 old1 timeout' \
		'62 77 old1 crashed' '63 88 old1 cancelled' '64 3600 old1 completed')
}

@test "the gain on estimated times is a range, which a seed repeats" {
	write_history
	compare() { motley replay sacct.txt --cluster slurm.conf "$@"; }
	compare --format json --seed 7 >out.json
	jq -e '(.notes | join(" ") | test("estimates"))
		and (.measures[] | select(.measure == "mean_turnaround")
			| .gain_low < 1.1 and .gain_high > 1.5)' out.json
	compare --format json --seed 7 | cmp - out.json
	compare --format json --seed 8 >other.json
	run ! cmp -s out.json other.json
	compare | grep -E '^mean turnaround .* [0-9.]+ to [0-9.]+$'
}

@test "partitions, constraints and default limits apply" {
	record 1 a all 0 60 COMPLETED 10:00 new1 1G 'ib&new'
	record 2 a all 100 60 COMPLETED 10:00 new1 1G '(gone|new)&ib'
	record 3 a calm 200 60 COMPLETED 10:00 new1
	record 4 a all 300 900 COMPLETED Partition_Limit old1
	record 5 a all 300 60 COMPLETED 10:00 new1 1G 'old&new'
	record 6 a gone 300 60 COMPLETED 10:00 new1
	record 7 a all 300 60 COMPLETED 10:00 new1 99G
	runs 2>err | diff - <(printf '%s\n' '1 60 new1 completed' \
		'2 60 new1 completed' '3 60 new1 completed' '4 900 old1 completed')
	grep 'line 6: no node has the features' err
	grep 'line 7: its partition' err
	grep 'line 8: its request does not fit' err
}

@test "a higher tier goes first" {
	local policy
	record 1 a calm 0 100 COMPLETED 10:00 new1
	record 2 a calm 1 100 COMPLETED 10:00 new1
	record 3 a urgent 2 100 COMPLETED 10:00 new1
	for policy in stock motley; do
		[[ $(motley replay sacct.txt --cluster slurm.conf --policy $policy \
			--format csv | tail -n +2 | sort -t, -k3,3n | cut -c1 | xargs) = '1 3 2' ]]
	done
}

@test "without --cluster, one is inferred and the output says so" {
	write_history
	motley replay sacct.txt --format json | jq -e '.jobs == 60
		and (.notes[0] | test("node lists: equal nodes \\(2\\) of 8 CPUs"))'
	cut -d'|' -f1-9,11- sacct.txt >bare.txt
	motley replay bare.txt --format json | jq -e '.jobs == 60
		and (.notes[0] | test("peak use: one pool of 8 CPUs"))'
}

@test "stock gives the published slowdowns of EASY backfilling" {
	local trace
	need swf
	for trace in reference/KTH-SP2-filtered:92.6 CTC-SP2-1996-3.1-cln:49.6; do
		motley replay "$MOTLEY_DATA/swf/${trace%:*}.swf.gz" --policy stock \
			--format csv | awk -F, -v published="${trace#*:}" '
			NR > 1 {
				run = $4 - $3; slowdown = ($4 - $2) / (run > 10 ? run : 10)
				sum += slowdown > 1 ? slowdown : 1; named += $5 != ""
			}
			END {
				print ratio = sum / (NR - 1) / published
				exit named || ratio < 0.97 || ratio > 1.03
			}'
	done
}

@test "motley never uses more processors than a trace's machine has" {
	local trace most
	need swf
	for trace in "$MOTLEY_DATA"/swf/*.swf.gz; do
		zcat "$trace" | head -n 2000 >part.swf
		most=$(motley replay part.swf --policy stock |
			sed -n '1s/.* on \(.*\) processors/\1/p' | tr -d ,)
		motley replay part.swf --policy motley --format csv >out.csv
		awk -F, 'NR > 1 { print $3, $7; print $4, -$7 }' out.csv |
			LC_ALL=C sort -k1,1n -k2,2n | awk -v most="$most" '
			{ used += $2; over += used > most + 0 } END { exit over || NR < 2000 }'
	done
}

@test "every public history is replayed, or refused with its cause" {
	local file replayed=0
	need sacct
	for file in "$MOTLEY_DATA"/sacct/*.{csv,log,out,gz} "$MOTLEY_DATA"/sacct/json/*; do
		zcat -f "$file" | head -n 3000 >part
		run --separate-stderr motley replay part --format json
		# shellcheck disable=SC2154
		echo "$file: $status $stderr"
		if ((status)); then
			[[ $status = 1 && $stderr =~ --columns|no.column.for|no.usable.job:.[a-z] ]]
		else
			jq -e '.jobs > 0' <<<"$output"
			replayed=$((replayed + 1))
		fi
	done
	((replayed >= 9))
}

@test "every public cluster takes a history" {
	local conf
	need conf
	need sacct
	echo '1 0 0 60 1 -1 -1 1 120 -1 1 1 1 1 1 1 -1 -1' >one.swf
	for conf in "$MOTLEY_DATA"/conf/*/slurm.conf; do
		motley replay one.swf --cluster "$conf" --format json | jq -e '.jobs == 1'
	done
	motley replay "$MOTLEY_DATA/sacct/ub-micro-slurm_acct.out" --format json \
		--cluster "$MOTLEY_DATA/conf/ub-micro/slurm.conf" |
		jq -e '.jobs > 400 and .measures[0].gain_low < .measures[0].gain_high'
}
