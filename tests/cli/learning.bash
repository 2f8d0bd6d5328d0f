# shellcheck shell=bash
# A site of two node types, and a look into its history.

bats_require_minimum_version 1.5.0

make_site() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir state
	export TZ=UTC SLURM_CONF=$PWD/slurm.conf
	cat >slurm.conf <<-EOT
		StateSaveLocation=$PWD/state
		NodeName=red[1-2] CPUs=8 Features=red
		NodeName=blue[1-2] CPUs=8 Features=blue
		PartitionName=all Nodes=ALL Default=YES MaxTime=120
	EOT
}

# stored COLUMNS: a line for each run, in the order of the job ids.
stored() {
	python3 - "$1" <<-'EOT'
		import sqlite3, sys
		db = sqlite3.connect("file:state/motley/history.db?mode=ro", uri=True)
		for row in db.execute(f"SELECT {sys.argv[1]} FROM runs ORDER BY job_id, start"):
		    print(*(f"{x:.0f}" if isinstance(x, float) else x for x in row))
	EOT
}

# learn ARGUMENTS: such as "added 2; already known 0; never started 1".
learn() {
	local report
	report=$(motley learn --format json "$@") || return
	jq -r 'map("\(if .result == "skipped" then .cause else .result end) \(.jobs)") | join("; ")' <<<"$report"
}
