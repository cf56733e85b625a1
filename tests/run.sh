#!/usr/bin/env bash
# Set up the environment and run the tests. Arguments go to pytest: `tests/run.sh -m "not audio"` skips
# those that need a recogniser, and `tests/run.sh -m large` runs the long ones, which are otherwise left out.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/setup.sh --dev true
. ./path.sh
exec pytest "$@"
