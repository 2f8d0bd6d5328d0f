#!/usr/bin/env bash
# bu-rb against the plain scalar form kept in the tests, on robot.stg.
# ENERGY_SAMPLES sets the samples; the plain form's time grows with them.
set -euo pipefail

file=${MOTLEY_DATA:-}/stg/robot.stg
[[ -f $file ]] || { echo "skipped: $file is absent" && exit; }
"$MOTLEY_BUILD/tests/bench/energy-speed" "$file" "${ENERGY_SAMPLES:-128}"
