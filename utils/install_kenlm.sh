#!/usr/bin/env bash
# Install KenLM, which reads the ARPA file of --lm, into the environment of a Python interpreter.
#
# Usage: utils/install_kenlm.sh PYTHON
#
# `pip install kenlm` fails from Python 3.13 on: its release holds C++ that an old Cython generated.
# This generates that one file again.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

. "$root/utils/parse_options.sh"
parse_options "$@"
expect_arguments 1
python=${arguments[0]}

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
"$python" -m pip install --target "$build/tools" cython
"$python" -m pip download --no-deps --no-binary kenlm --dest "$build" kenlm==0.3.0
tar -xzf "$build"/kenlm-0.3.0.tar.gz -C "$build"
PYTHONPATH=$build/tools "$python" -m cython --cplus "$build/kenlm-0.3.0/python/kenlm.pyx"
"$python" -m pip install "$build/kenlm-0.3.0"
