#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

schedule() {
	motley dag "$1" --speeds 1,1 --bandwidth 10 --algorithm heft --format csv
}

# a (2 s) sends 30 bytes to each of b and c (10 s): one of them waits 3 s.
is_fork() {
	cat >graph
	[[ $(schedule graph | cut -d, -f3,4 | sort | xargs) = "0,2 2,12 5,15 start,finish" ]]
	gzip -c graph | schedule - | cmp - <(schedule graph)
	{ printf '\xef\xbb\xbf\n' && sed 's/$/\r/' graph; } >windows
	schedule windows | cmp - <(schedule graph)
}

refused() {
	printf '%b' "$1" >graph
	run -1 --separate-stderr schedule graph
	# shellcheck disable=SC2154
	echo "$stderr"
	[[ -z $output && $stderr = *"$2"* ]]
}

@test "WfFormat 1.5: an edge carries only the files that both tasks use" {
	is_fork <<-'END'
		{"workflow": {"specification": {"tasks": [
		{"id": "b", "name": "x", "parents": ["a"], "inputFiles": ["f", "g", "f", "in"]},
		{"id": "c", "name": "x", "inputFiles": ["f", "g"], "outputFiles": ["log"]},
		{"id": "a", "children": ["b", "c"], "inputFiles": ["in"], "outputFiles": ["f", "g", "log"]}],
		"files": [{"id": "f", "sizeInBytes": 10}, {"id": "g", "sizeInBytes": 20},
		{"id": "in", "sizeInBytes": 500}, {"id": "log", "sizeInBytes": 700}]},
		"execution": {"tasks": [{"id": "a", "runtimeInSeconds": 2},
		{"id": "b", "runtimeInSeconds": 10}, {"id": "c", "runtimeInSeconds": 1e1}]}}}
	END
}

@test "older WfFormat: parents are names or ids" {
	local parent read='"runtime": 10, "files": [{"link": "input", "name": "f", "size": 30}]'
	for parent in a ID1; do
		is_fork <<-END
			{"workflow": {"jobs": [{"name": "a", "id": "ID1", "runtime": 2,
			"files": [{"link": "output", "name": "f", "size": 30}]},
			{"name": "b", "id": "ID2", "parents": ["$parent"], $read},
			{"name": "c", "id": "ID3", "parents": ["$parent"], $read}]}}
		END
	done
}

@test "tasks without an id are numbered" {
	echo '{"workflow": {"tasks": [{"runtime": 1}, {"runtime": 2}]}}' >graph
	[[ $(schedule graph | cut -d, -f1 | xargs) = "task t1 t2" ]]
}

@test "DAX: both versions' spellings, and the writer's size" {
	is_fork <<-'END'
		<?xml version="1.0"?>
		<adag xmlns="http://pegasus.isi.edu/schema/DAX">
		<job id="a" runtime="2"><uses file="f" link="output" size="30"/></job>
		<job id="b" runtime="10"><uses file="f" link="input" size="999"/></job>
		<job id="c"><profile namespace="pegasus" key="runtime"> 10 </profile>
		<uses name="f" link="input"/></job>
		<child ref="b"><parent ref="a"/></child>
		<child ref="c"><parent ref="a"/><parent ref="a"/></child>
		</adag>
	END
}

@test "STG: costs are read, and the entry and exit kept" {
	printf '3\n1 2 0\n2 10 1\n1 30\n3 10 1\n1 30\n# end\n' | is_fork
	printf '1\n0 0 0\n1 5 1 0\n2 0 1 1\n' >graph
	[[ $(schedule graph | cut -d, -f1,4 | xargs) = "task,finish 0,0 1,5 2,5" ]]
}

@test "DOT: times, operations, subgraphs and repeated edges" {
	is_fork <<-'END'
		// A comment.
		digraph { a [size="2e9"]; subgraph s { node [time=10]; b; c }
		a -> {b c} [size=30]; a -> b [size=30]; a -> c [size=1] }
	END
}

@test "a graph without times gets a second a task, and says so" {
	echo 'digraph { a -> b }' >graph
	run -0 --separate-stderr schedule graph
	[[ ${lines[2]} = b,m1,1,2 && $stderr = *"each task counts as 1 second"* ]]
	refused 'digraph { a [time=4]; a -> typo }' "task 'typo' has no time"
}

@test "a cycle is named by its path" {
	refused 'digraph { x -> a -> b -> c -> a; c -> y }' "cycle: a -> b -> c -> a"
	refused '2\n1 1 0\n2 1 1 2\n' "graph:3: the tasks form a cycle: 2 -> 2"
	refused "digraph { $(seq -s '->' 1000) -> 1 }" "more) -> 1"
}

@test "unknown and repeated ids are named" {
	refused '2\n1 1 0\n2 1 1 7\n' "graph:3: task '2' has the unknown parent '7'"
	refused '2\n1 1 0\n1 1 0\n' "graph:3: two tasks have the id '1'"
	refused '\n<adag>\n<job id="a"/>\n<child ref="a"><parent ref="z"/></child></adag>' \
		"graph:4: task 'a' has the unknown parent 'z'"
	refused '{"workflow": {"tasks": [{"name": "a", "children": ["z"]}]}}' \
		"task 'a' has the unknown child 'z'"
	refused '{"workflow": {"tasks": [{"name": "a"}, {"name": "a"}]}}' \
		"two tasks have the id 'a'"
}

@test "bad times and sizes are refused" {
	refused '<adag><job id="a" runtime="-1"/></adag>' "graph:1: the time of task 'a' is negative"
	refused '1\n1 nan 0\n' "graph:2: the time of task '1' is not a number"
	refused '1\n1 1e999 0\n' "is too large"
	refused 'digraph { a -> b [size="3 MB"] }' "edge from 'a' to 'b' is not a number"
}

@test "broken and foreign files are refused with the cause" {
	refused '' "the file is empty"
	refused 'a,b\n1,2\n' "not a task graph"
	refused '{"a": 1}' "not WfFormat"
	refused '{"workflow": {"tasks": [3]}}' "task number 1 is not an object"
	refused '{"workflow": {"tasks": [{"name": "a", "parents": "b"}]}}' "'parents' of 'a' is not a list"
	refused '{"workflow":\n{"tasks": [' "graph:2: bad JSON"
	refused '{"workflow": {}} {}' "text follows"
	refused '<html/>' "opens with <adag>"
	refused '<adag>\n<job id="a">\n</adag>' "graph:3: bad XML"
	refused '<adag/>' "no tasks"
	refused '3\n0 0 0\n1 1 1 0\n' "announces 3 tasks"
	refused '2\n1 1 0\n2 1 2 1\n' "announces 2 parents and lists 1"
	refused '\ndigraph {\na -> }' "syntax error in line 3"
	refused 'digraph { a -> 1b }' "'1b'"
	refused 'digraph { a } digraph { b }' "more than one graph"
	refused 'graph { a -- b }' "no direction"
}

@test "entities, deep nesting and huge files are refused" {
	refused '<!DOCTYPE adag [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><adag>&b;</adag>' "DOCTYPE"
	refused "<adag>$(printf '<a>%.0s' {1..99})" "nest more than 32"
	refused "$(printf '{"a":%.0s' {1..99})" "nesting too deep"
	truncate -s 1G huge
	run -1 schedule huge
	[[ $output = *"limit of 512 MiB"* ]]
}

@test "DOT without Graphviz says what to install" {
	echo 'digraph { a }' >graph
	run -1 env PATH="$PWD" "$(command -v motley)" dag graph --speeds 1
	[[ $output = *"needs gvpr, from Graphviz"* ]]
}

@test "every public graph is scheduled validly, or refused with its cause" {
	local file count=0
	[[ -d ${MOTLEY_DATA:-}/wfformat ]] || skip "no graphs in \$MOTLEY_DATA"
	for file in "$MOTLEY_DATA"/{wfformat/{.,older}/*.json,dax/*.xml,dot/*.dot,stg/{.,50,100}/*.stg}; do
		if [[ $file = */Epigenomics_997.xml ]]; then
			run -1 schedule "$file"
			[[ $output = *"xml:30: the size of file"*"is negative"* ]]
		else
			python3 -S "$BATS_TEST_DIRNAME/dag_check.py" "$file" 1,2,4 1e7 heft
		fi
		count=$((count + 1))
	done
	((count > 50))
}

@test "one workflow gives one schedule in every version of WfFormat" {
	local file
	[[ -d ${MOTLEY_DATA:-}/wfformat ]] || skip "no graphs in \$MOTLEY_DATA"
	for file in "$MOTLEY_DATA"/wfformat/older/*.json; do
		schedule "$file" | cksum
	done >sums
	[[ $(wc -l <sums) -gt 1 && $(sort -u sums | wc -l) = 1 ]]
}
