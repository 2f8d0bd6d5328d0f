#!/usr/bin/env bash
# One job stream on stock Slurm and on motley, side by side.
exec python3 -B "$(dirname "${BASH_SOURCE[0]}")/demo.py" "$@"
