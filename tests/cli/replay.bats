#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

HEADER=job,user,name,submit,nodes,time_limit,run:fast,run:mid,run:slow

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cat >slurm.conf <<-EOT
		NodeName=fast[1-3] CPUs=4 Features=fast Weight=1
		NodeName=mid[1-4] CPUs=2 Features=mid Weight=2
		NodeName=slow[1-4] CPUs=1 Features=slow Weight=3
		NodeName=other CPUs=1 Features=other Weight=0
		PartitionName=all Nodes=ALL Default=YES
	EOT
}

# Jobs of several widths that queue; some exceed their limit on slow nodes.
write_jobs() {
	awk -v seed="$1" -v header="$HEADER" 'BEGIN {
		srand(seed); print header
		for (j = 1; j <= 400; j++) {
			p = int(rand() * 4); size = (1 + p) * (40 + 40 * rand())
			submit += 50 * rand() * (rand() < 0.7) * 3
			printf "%d,u%d,%s_%d,%.3f,%d,%d,%.2f,%.2f,%.2f\n", j, p % 3,
				substr("abcdefgh", 1 + 2 * p, 2) "x", j, 1e9 + submit,
				rand() < 0.8 ? 1 : 2 + int(rand() * 4), 240 * (1 + p),
				size, size * (p == 1 ? 0.7 : 2), size * (1 + p)
		}
	}' >jobs.csv
}

replay_csv() {
	motley replay "${2:-jobs.csv}" --cluster slurm.conf --policy "$1" --format csv
}

# Check a schedule against jobs.csv alone.
check_schedule() {
	python3 - "$1" <<-'EOT'
		import csv, re, sys

		def expand(hosts):
		    for name, one, ranges in re.findall(r"([a-z]+)(?:(\d+)|\[(.*?)\])?", hosts):
		        for part in (one or ranges).split(","):
		            low, _, high = part.partition("-")
		            yield from ((name, n) for n in range(int(low), int(high or low) + 1))

		jobs = list(csv.DictReader(open("jobs.csv")))
		rows = list(csv.DictReader(open(sys.argv[1])))
		assert list(rows[0])[:5] == ["job", "submit", "start", "end", "nodes"]
		assert [row["job"] for row in rows] == [job["job"] for job in jobs]
		busy, waited = {}, 0
		for job, row in zip(jobs, rows):
		    submit, start, end = (float(row[key]) for key in ("submit", "start", "end"))
		    nodes = set(expand(row["nodes"]))
		    run, limit = max(float(job["run:" + kind]) for kind, _ in nodes), float(job["time_limit"])
		    assert submit == float(job["submit"]) <= start, row
		    assert len(nodes) == int(job["nodes"]), row
		    assert abs(end - start - min(run, limit)) < 1e-6, row
		    assert (row["outcome"] == "timeout") == (run > limit), row
		    waited += start > submit
		    for node in nodes:
		        busy.setdefault(node, []).append((start, end))
		for node, spans in busy.items():
		    spans.sort()
		    assert 1 <= node[1] <= {"fast": 3, "mid": 4, "slow": 4}[node[0]], node
		    assert all(a[1] <= b[0] for a, b in zip(spans, spans[1:])), node
		assert waited > 20
	EOT
}

@test "every policy's schedule is valid" {
	local seed policy
	for seed in 1 2; do
		write_jobs $seed
		for policy in stock motley min-min sufferage; do
			replay_csv $policy >$policy.csv
			check_schedule $policy.csv
		done
		grep -q ,timeout, stock.csv
	done
}

@test "stock takes the lowest Weight, backfills, and keeps the file's order" {
	printf '%s\n' $HEADER 1,a,x,0,9,100,10,20,100 3,a,x,2,2,500,9,9,9 \
		2,a,x,1,11,100,1,1,5 4,a,x,3,1,60,1,1,70 >jobs.csv
	replay_csv stock | cut -d, -f1-4 | diff - <(printf '%s\n' \
		job,submit,start,end 1,0,0,100 3,2,105,114 2,1,100,105 4,3,3,63)
}

@test "run times that have not ended change no decision" {
	local policy
	write_jobs 3
	for policy in stock motley min-min; do
		replay_csv $policy >before.csv
		awk -F, -v OFS=, -v t=1000010000 '
			NR == FNR { late[$1] = $4 > t; next }
			FNR > 1 && late[$1] { $7 *= 7; $8 *= 1.5; $9 *= 3 } 1' \
			before.csv jobs.csv >changed.csv
		replay_csv $policy changed.csv >after.csv
		run ! cmp -s before.csv after.csv
		early() { awk -F, '$3 <= 1000010000 { $4 = $(NF - 2) = ""; print }' "$1"; }
		(($(early before.csv | wc -l) > 100))
		diff <(early before.csv) <(early after.csv)
	done
}

@test "the summary agrees with the jobs, and repeats" {
	write_jobs 4
	motley replay jobs.csv --cluster slurm.conf --format json >both.json
	motley replay - --cluster slurm.conf --format json <jobs.csv | cmp - both.json
	replay_csv motley | jq -Rne --slurpfile both both.json '
		def near(b): (. - b | fabs) < 1e-6 * b;
		def m(name): $both[0].measures[] | select(.measure == name);
		[inputs | split(",")[1:4]][1:] | map(map(tonumber)) as $jobs
		| ($jobs | map(.[2] - .[0]) | sort) as $turn
		| (m("mean_turnaround").motley | near($turn | add / 400))
		and (m("p99_turnaround").motley | near($turn[395]))
		and (m("median_turnaround").motley | near(($turn[199] + $turn[200]) / 2))
		and (m("longest_wait").motley | near($jobs | map(.[1] - .[0]) | max))
		and (m("mean_bounded_slowdown").motley | near($jobs
			| map([1, (.[2] - .[0]) / ([.[2] - .[1], 10] | max)] | max) | add / 400))
		and (m("mean_wait") | .gain_low == .gain_high and .gain_low == .stock / .motley)
		and ($both[0] | [.by_user, .by_size, .by_length]
			| all(map(.jobs * .motley) | add | near($turn | add)))'
}

@test "settings come from beside slurm.conf, or from --conf" {
	write_jobs 5
	replay_csv motley >default.csv
	printf '%s\n' OvertakeTime=0 Algorithm=olb >motley.conf
	replay_csv motley >strict.csv
	run ! cmp -s default.csv strict.csv
	motley replay jobs.csv --cluster slurm.conf --format csv | grep ^measure,stock,olb,
	touch empty.conf
	motley replay jobs.csv --cluster slurm.conf --conf empty.conf \
		--policy motley --format csv | cmp - default.csv
	run -1 motley replay jobs.csv --cluster slurm.conf --conf absent.conf
	[[ $output = *absent.conf* ]]
}

@test "a job that fits nowhere is counted, off standard output" {
	printf '%s\n' $HEADER 1,a,x,0,12,60,1,1,1 2,a,x,0,1,60,1,1,1 >jobs.csv
	replay_csv motley >out.csv 2>err
	[[ $(cut -d, -f1 out.csv) = $'job\n2' ]]
	grep 'skipped 1, from line 2: .* does not fit' err
	sed -i '$d' jobs.csv
	run -1 replay_csv stock
	[[ $output = *'does not fit'*'no job is left'* ]]
}

@test "names stay text" {
	printf '%s\n' $HEADER '=1+1,<script>x</script>,@cmd,0,1,60,1,1,1' \
		$'"a,""b",\e[31m%s\xff,n,0,1,60,1,1,1' >jobs.csv
	motley replay jobs.csv --cluster slurm.conf --report out.html >out.txt
	grep -q '&lt;script&gt;' out.html
	run ! grep -q '<script' out.html
	run ! grep -q $'\e' out.txt
	replay_csv stock >out.csv
	grep "^'=1+1,0," out.csv
	grep '^"a,""b",0,' out.csv
	motley replay jobs.csv --cluster slurm.conf --format json |
		jq -e '.by_user | length == 2'
}

@test "the example gains, and its report has every chart" {
	local example=$BATS_TEST_DIRNAME/../../etc/examples/replay
	motley replay "$example/jobs.csv" --cluster "$example/slurm.conf" \
		--report out.html --format json | jq -e '
		.measures[] | select(.measure == "mean_turnaround") | .gain_low > 1.2'
	[[ $(grep -c '<polyline' out.html) = 4 ]]
	grep -q 'each node type' out.html
	grep -q 'by user' out.html
	run ! grep -Eiw 'nan|inf|https?:' out.html
}

@test "bad usage and a missing cluster are explained" {
	write_jobs 1
	run -1 motley replay jobs.csv
	[[ $output = *'need --cluster'*Features=fast* ]]
	echo 'NodeName=n CPUs=1' >bare.conf
	run -1 motley replay jobs.csv --cluster bare.conf
	[[ $output = *'no node'*fast* ]]
	run -2 motley replay
	run -2 motley replay jobs.csv --policy fastest
	run -2 motley replay jobs.csv --policy stock,stock
	run -2 motley replay jobs.csv --policy stock,olb,met
	run -2 motley replay jobs.csv --cluster slurm.conf --report slurm.conf
	run -2 motley replay jobs.csv --report ./jobs.csv
}
