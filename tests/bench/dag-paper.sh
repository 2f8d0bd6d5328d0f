#!/usr/bin/env bash
# RDLS against DLS, beside Tables 1 and 2 of Dogan and Özgüner.
set -euo pipefail

"$MOTLEY_BUILD/tests/bench/dag-paper"
