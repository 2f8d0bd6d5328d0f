#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# Each argument spells the rows 1.5 4 X, 7 2.25 3 and X 8 0.5.
reads_alike() {
	local text
	for text; do
		echo "$text"
		printf %b "$text" >m.txt
		run -0 motley map m.txt --algorithm met --format csv
		[[ ${lines[*]:1} = "t1,m1,0,1.5 t2,m2,0,2.25 t3,m3,0,0.5" ]]
	done
}

# refuses TEXT MESSAGE [OPTION...]
refuses() {
	printf %b "$1" >m.txt
	run -1 motley map m.txt "${@:3}"
	echo "$output"
	[[ $output = "motley map: m.txt"$2* ]]
}

@test "the header and the names are optional" {
	reads_alike 'task,m1,m2,m3\nt1,1.5,4,X\nt2,7,2.25,3\nt3,X,8,0.5\n' \
		',m1,m2,m3\nt1,1.5,4,X\nt2,7,2.25,3\nt3,X,8,0.5\n' \
		'program,m1,m2,m3\nt1,1.5,4,X\nt2,7,2.25,3\nt3,X,8,0.5\n' \
		'm1 m2 m3\nt1 1.5 4 X\nt2 7 2.25 3\nt3 X 8 0.5\n' \
		'm1,m2,m3\n1.5,4,X\n7,2.25,3\nX,8,0.5\n' \
		't1,1.5,4,X\nt2,7,2.25,3\nt3,X,8,0.5\n' \
		'1.5,4,\n7,2.25,3\n,8,0.5'
}

@test "separators, quotes and decimal commas" {
	reads_alike '1.5\t4\t\n7\t2.25\t3\n\t8\t.5\n' \
		'  1.5  4     x\n  7    2.25  3 \n  x \t 8  5e-1\n' \
		'1.5, 4, X\n7, 2.25, 3\nX, 8, 0.5\n' \
		'Task;m1;m2;m3\nt1;1,5;4;X\nt2;7;2,25;3\nt3;;8;0,5\n' \
		'1,5 4 X\n7 2,25 3\nX 8 0,5\n' \
		'"1,5","4","X"\n"7","2,25","3"\n"","8","0,5"\n' \
		'task,m1,m2,m3,\nt1,1.5,4,X,\nt2,7,2.25,3,\nt3,X,8,0.5,\n' \
		'1.5|4|X|\n7|2.25|3|\nX|8|0.5|\n'
}

@test "titles, comments, empty rows, a BOM and other line ends" {
	reads_alike '\xef\xbb\xbf1.5,4,X\r\n7,2.25,3\r\nX,8,0.5\r\n' \
		'1.5,4,X\r7,2.25,3\rX,8,0.5\r' \
		'Times, May 2024\n\ntask,m1,m2,m3\nt1,1.5,4,X\n,,,\nt2,7,2.25,3\n# t9,1,1,1\nt3,X,8,0.5\n\n' \
		'Run times;;;\n;m1;m2;m3\nt1;1.5;4;X\nt2;7;2.25;3\nt3;X;8;0.5\n'
}

@test "Braun's format, with or without its header" {
	local times='1.5\n4\nX\n7\n2.25\n3\nX\n8\n0.5\n'
	reads_alike "3 3\n$times" "3 3 2\n$times" "# sizes\n3\t3\r\n\n$times\n"
	refuses "$times" ': one time a line*--machines'
	run -0 motley map m.txt --machines 3 --algorithm met --format csv
	[[ ${lines[3]} = t3,m3,0,0.5 ]]
	refuses "$times" ':9: 9 times do not divide among 2' --machines 2
	refuses "3 3\n$times" ': has 3 machines' --machines 9
}

@test "tables that resemble another layout" {
	run -0 motley map - --algorithm met --format csv <<<$'1\t2\n5\t\n6\t'
	[[ ${lines[*]:1} = "t1,m1,0,1 t2,m1,1,6 t3,m1,6,12" ]]
	run -0 motley map - --format csv <<<$'job,1,2\n701,5,3'
	[[ ${lines[*]:1} = 701,2,0,3 ]]
	run -0 motley map - --format csv <<<$'task,only\n"two\nlines",4'
	[[ $output = *$'"two\nlines",only,0,4' ]]
}

@test "gzip is unpacked, and refused when cut short" {
	motley generate --tasks 2000 >m.csv
	motley map m.csv --algorithm mct >plain
	gzip <m.csv | motley map - --algorithm mct | cmp - plain
	gzip <m.csv | head -c 100000 >cut.gz
	run -1 motley map cut.gz
	[[ $output = *"cut.gz: the gzip data is damaged"* ]]
}

@test "numbers are rounded correctly" {
	python3 - <<-'EOT'
		import decimal, json, math, random, subprocess
		random.seed(1)
		texts = ["9007199254740993", "1e23", "4.9e-324", "1e-400", "0.000", "+5."]
		for _ in range(10000):
		    x = random.random() * 10 ** random.randint(-12, 25)
		    midway = (decimal.Decimal(x) + decimal.Decimal(math.nextafter(x, 0))) / 2
		    texts += [repr(x), f"{x:.6f}", f"{midway:.18e}", f"{midway:.24e}"]
		row = ",".join(texts)
		out = subprocess.check_output(
		    "motley map - --algorithm met --format json".split(),
		    input=f"ready,{row}\njob,{row}\n", text=True)
		got = [float(m["ready"]) for m in json.loads(out)["machines"]]
		assert got == [float(text) for text in texts]
	EOT
}

@test "a faulty cell or row is reported with its line" {
	local top='task,a,b\nt1,1,2\n' cell
	refuses "${top}t2,1\n" ':3: ragged row: expected 2 times, found 1'
	refuses "${top}t2,1,2,3\n" ':3: ragged row: expected 2 times, found 3'
	refuses "${top}\nt2,1,-2\n" ':4: the time -2 is negative'
	for cell in fast NaN inf 0x10 1e 1.2.3 . '1 000'; do
		refuses "${top}t2,1,$cell\n" ":3: '$cell' is not a number"
	done
	refuses "${top}t2,1,1e999\n" ':3: the time 1e999 is over the limit'
	refuses "${top}t2,X,\n" ":3: task 't2' fits nowhere"
	refuses "${top}t1,1,2\n" ":3: duplicate task name 't1'"
	refuses "${top},1,2\n" ':3: a task has no name'
	refuses "${top}\"t2,1,2\nt3,1,2\n" ':3: a quote is never closed'
	refuses "${top}caf\xe9,1,2\n" ':3: a name is not UTF-8'
	refuses 'task,a,a\nt1,1,2\n' ":1: duplicate machine name 'a'"
	refuses '2 2\n1\n2\n-3\n4\n' ':4: the time -3 is negative'
}

@test "a faulty first row is not dropped as a title" {
	refuses 'task,a,b\nt1,fast,slow\nt2,1,2\n' ":2: 'fast' is not a number"
	refuses 'task,a,b\nt1,X,X\nt2,1,2\n' ":2: task 't1' fits nowhere"
	refuses 'task,a,b\nt1,1,2,3\n' ':2: ragged row'
	refuses '1,fast\n3,4\n' ":1: 'fast' is not a number"
	refuses '1\n3,4\n' ':2: ragged row'
}

@test "what could be read two ways is refused" {
	refuses 'task;a;b\nt1;1,234;5\n' ':2: the comma*decimals or thousands'
	refuses '1,5;2\n1.234;5\n' ':1: a number has a comma'
	refuses 'fast,2\n3,4\n' ':1: the first column'
	refuses 'run,a\n1,9\n2,9\n3,9\n4,9\n5,9\n' ':1: the first column may'
	refuses ',0,1\n0,5,6\n1,7,8\n' ':1: this row may number the machines'
	refuses 'task,a,b\n#1,5,6\nt2,7,8\n' ':2: this may be a comment or a row'
	refuses 't1,1,2\nt2,3,4\nTotal,4,6\n' ":3: 'Total' looks like a row of sums"
}

@test "a missing, empty or binary file is named" {
	refuses '' ': the file is empty'
	refuses '\n# nothing\n' ': the file is empty'
	refuses 'task,a,b\n' ':1: the matrix has no tasks'
	refuses '1\0,\0002\0' ': holds NUL bytes'
	run -1 motley map absent.csv
	[[ $output = *"absent.csv: No such file"* ]]
	run -1 motley map .
	[[ $output = *"Is a directory" ]]
}

@test "an oversized matrix or a false header is refused at once" {
	refuses '4000000000 4000000000\n1\n' ':1: *too large'
	refuses '100000 512\n1\n2\n' ':3: the file ends after 2 times'
	refuses '1 2\n1\n2\n3\n' ':4: more times than the header'
	refuses '0 2\n1\n' ':1: a matrix needs a task'
	refuses "$(seq -s, 5 70000)" ':1: *too large'
	truncate -s 3G huge.csv
	run -1 timeout 5 motley map huge.csv
	[[ $output = *"limit of 2048 MiB" ]]
	run -1 timeout 20 motley map - < <(yes 1,2)
	[[ $output = *"standard input:4194305: "*"too large"* ]]
}
