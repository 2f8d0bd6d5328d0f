#!/usr/bin/env bash
# Robustness under a deadline and an energy budget, beside Young et al.
# ENERGY_TRIALS gives the trials of robot, sparse and fpppp; 0 skips a graph.
set -euo pipefail

read -ra trials <<<"${ENERGY_TRIALS:-48 8 2}"
graphs=(robot sparse fpppp)
status=0
for i in "${!graphs[@]}"; do
	file=${MOTLEY_DATA:-}/stg/${graphs[i]}.stg
	if [[ ! -f $file ]]; then
		echo "skipped: $file is absent"
	elif [[ ${trials[i]:-0} != 0 ]]; then
		"$MOTLEY_BUILD/tests/bench/energy-paper" "$file" "${trials[i]}" ||
			status=1
	fi
done
exit $status
