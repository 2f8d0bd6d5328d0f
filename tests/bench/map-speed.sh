#!/usr/bin/env bash
# Min-Min, Max-Min and Sufferage against their textbook forms, on 8192 x 256.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$MOTLEY_BUILD/tests/bench/map-speed" "$MOTLEY_BUILD/motley" "$scratch/matrix"
