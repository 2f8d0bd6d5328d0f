#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() {
	example=$BATS_TEST_DIRNAME/../../etc/examples/matrix.csv
	cd "$BATS_TEST_TMPDIR" || return
}

@test "the papers' examples map as printed" {
	local cases=${MOTLEY_DATA:-}/../papers/cases checked=0
	local file algorithm settings mapping finishes makespan paper setting
	[[ -d $cases ]] || skip "no papers beside \$MOTLEY_DATA"
	while IFS=$'\t' read -r file algorithm settings mapping finishes \
		makespan paper; do
		[[ $paper = yes ]] || continue
		local options=()
		for setting in ${settings//;/ }; do
			# The others describe the only reading that motley has.
			[[ $setting =~ =[0-9.]+$ ]] && options+=("--$setting")
		done
		echo "$file $algorithm $settings"
		motley map "$cases/$file" --algorithm "$algorithm" \
			"${options[@]}" --format json >out.json
		jq -e --arg mapping "$mapping" --argjson makespan "$makespan" \
			--argjson finishes "[$finishes]" '
			def near: . * 1e6 | round;
			([.schedule[] | "\(.task):\(.machine)"] | join(",")) == $mapping
			and [.machines[].finish | near] == ($finishes | map(near))
			and (.makespan | near) == ($makespan | near)' out.json
		checked=$((checked + 1))
	done <"$cases/expected.tsv"
	((checked >= 14))
}

@test "Min-Min and Sufferage give the reference makespans" {
	local folder=${MOTLEY_DATA:-}/etc-matrices checked=0
	local file min_min sufferage pair
	[[ -d $folder ]] || skip "no etc-matrices in \$MOTLEY_DATA"
	while read -r file min_min sufferage _; do
		for pair in "min-min $min_min" "sufferage $sufferage"; do
			local algorithm=${pair% *}
			local want=${pair#* }
			echo "$file $algorithm $want"
			motley map "$folder/$file" --algorithm "$algorithm" \
				--format csv | awk -F, -v want="$want" '
				NR > 1 && $4 > end { end = $4 }
				END { exit (end - want) ^ 2 > 1e-6 }'
		done
		checked=$((checked + 1))
	done < <(tail -n +2 "$folder/reference.tsv")
	((checked >= 27))
}

@test "CSV is the schedule and nothing else" {
	run -0 motley map - --algorithm MCT --format csv <<<$'0.1,9\n0.2,9\n4,1'
	[[ $output = "task,machine,start,finish
t1,m1,0,0.1
t2,m1,0.1,0.30000000000000004
t3,m2,0,1" ]]
}

@test "best is the default, states its bound and repeats" {
	motley generate --tasks 60 --machines 5 >m.csv
	motley map m.csv --format json >first.json
	motley map m.csv --format json | cmp - first.json
	jq -e '.algorithm == "best" and .lower_bound <= .makespan
		and .makespan == ([.schedule[].finish] | max)
		and (.gap - (.makespan / .lower_bound - 1) | fabs) < 1e-12' first.json
	run -0 motley map m.csv
	[[ ${lines[-1]} = "best: makespan "*", lower bound "*", gap "*% ]]
	motley map m.csv --algorithm olb --format json |
		jq -e 'has("gap") and .gap == null and .lower_bound == null'
}

@test "--algorithm all compares what each gives alone" {
	local algorithm makespan
	motley map "$example" --algorithm all --format csv >all.csv
	[[ $(head -1 all.csv) = algorithm,makespan,ratio ]]
	[[ $(wc -l <all.csv) = 14 && $(sed -n 2p all.csv) = best,*,1 ]]
	while IFS=, read -r algorithm makespan _; do
		motley map "$example" --algorithm "$algorithm" --format json |
			jq -e ".makespan == $makespan"
	done < <(tail -n +2 all.csv)
}

@test "ready times come from the file, or from --ready instead" {
	printf 'task,a,b\nReady,10,\njob,1,5\n' >m.csv
	run -0 motley map m.csv --format csv
	[[ ${lines[1]} = job,b,0,5 && ${#lines[@]} = 2 ]]
	run -0 motley map m.csv --format csv --ready 2,0
	[[ ${lines[1]} = job,a,2,3 ]]
}

@test "--ties and --seed choose among equals" {
	local seed
	echo 3,3,3 >m.csv
	run -0 motley map m.csv --algorithm mct --format csv
	[[ ${lines[1]} = t1,m1,* ]]
	run -0 motley map m.csv --algorithm mct --format csv --ties highest
	[[ ${lines[1]} = t1,m3,* ]]
	for seed in {1..20}; do
		motley map m.csv --algorithm mct --format csv --ties random \
			--seed "$seed" | tail -1
	done >picks
	[[ $(sort -u picks | wc -l) = 3 ]]
}

@test "--seeded iterations never lengthen the schedule" {
	local seed before
	for seed in {1..8}; do
		motley generate --tasks 20 --machines 5 --seed "$seed" >m.csv
		before=$(motley map m.csv --algorithm kpb --percent 70 --format json |
			jq .makespan)
		motley map m.csv --algorithm kpb --percent 70 --iterations all \
			--seeded --format json | jq -e ".makespan <= $before"
	done
}

@test "a bad option is named, with exit status 2" {
	local option
	for option in --algorithm=fast --iterations=-1 --iterations=1.5 \
		--time-limit=-1 --time-limit=nan --percent=0 --percent=101 \
		--low=2 --low=0.95 --high=x --ties=first --seed=-1 --ready=1,2 \
		--ready=1,2,3,-4 --ready= --machines=0 --format=xml; do
		run -2 motley map "$example" "$option"
		[[ $output = *"${option%=*}"* ]]
	done
	run -2 motley map "$example" --algorithm fast
	[[ $output = *"min-min, max-min"* ]]
	run -2 motley map
	run -2 motley map "$example" "$example"
}

@test "names stay text in CSV and on the page" {
	cat >'<i>.csv' <<-'EOT'
		task,"<script>alert(1)</script>",@b
		"=1+1",1,9
		"a,""b"" & %s</title><img src=x>",9,1
	EOT
	run -0 motley map '<i>.csv' --format csv --report page.html
	[[ ${lines[1]} = "'=1+1,<script>alert(1)</script>,0,1" ]]
	[[ ${lines[2]} = '"a,""b"" & %s</title><img src=x>",'"'@b,0,1" ]]
	run -1 grep -E '<script|<img|<i>' page.html
	grep -F 'a,&quot;b&quot; &amp; %s&lt;/title&gt;&lt;img' page.html
}

@test "the report draws each task and algorithm, and loads nothing" {
	motley map "$example" --report one.html
	[[ $(grep -c '<rect' one.html) = 8 ]]
	grep -E '<title>train on gpu: [0-9]+ to [0-9]+<' one.html
	motley map "$example" --algorithm all --report all.html
	[[ $(grep -c '<rect' all.html) = 21 ]]
	run -1 grep -E 'src=|href=|url\(|@import' all.html
	motley map - --report zero.html <<<0,0
	run -1 grep -wE 'nan|inf' zero.html
}

@test "a report of very many tasks stays small" {
	motley generate --tasks 50000 --machines 2 |
		motley map - --algorithm mct --format csv --report page.html >out.csv
	(($(wc -c <page.html) < 1000000))
	grep -qE 'and [0-9]+ more on m1' page.html
}

@test "a report that cannot be written is an error, and never replaces the input" {
	run -1 motley map "$example" --report absent/page.html
	[[ $output = *"absent/page.html: No such file"* ]]
	cp "$example" m.csv
	run -2 motley map m.csv --report ./m.csv
	cmp m.csv "$example"
}
