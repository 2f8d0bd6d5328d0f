#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

setup() { history=$BATS_TEST_TMPDIR/history.db; }

@test "an empty history is not an error" {
	: >"$history"
	run -0 motley status --history "$history"
	[[ $output = "Nothing learned yet"* ]]
	run -0 motley status --history "$history" --format json
	[[ $(jq length <<<"$output") = 0 ]]
}

@test "a missing or foreign file is named, and left as it is" {
	run -1 motley status --history "$history"
	[[ $output = *"history.db: No such file"* && ! -e $history ]]
	seq 1000 >"$history"
	run -1 motley status --history "$history"
	[[ $output = *"history.db: not a motley history" ]]
	[[ $(wc -l <"$history") = 1000 ]]
}

@test "bad usage exits 2" {
	run -2 motley status --format yaml
	run -2 motley status extra
}
