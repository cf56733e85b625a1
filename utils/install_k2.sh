#!/usr/bin/env bash
# Install k2, for --search k2, into a Python environment of its own.
#
# Usage: utils/install_k2.sh [FOLDER]
#
# By default the folder is k2 inside voicefix's environment, where --k2-python need not name it.
# The k2 that pip finds is built for Python 3.9 and torch 1.13. $PYTHON names the interpreter, if not python3.9.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

. "$root/utils/parse_options.sh"
parse_options "$@"
[ ${#arguments[@]} = 0 ] || expect_arguments 1
folder=${arguments[0]:-${VOICEFIX_ENV:-$root/.venv}/k2}
python=${PYTHON:-python3.9}

if "$folder/bin/python" -c 'import k2' 2>/dev/null; then exit; fi
export PYENV_VERSION=3.9  # pyenv would follow this project's .python-version
"$python" -c 'import sys; sys.exit(sys.version_info[:2] != (3, 9))' ||
  die "k2 needs Python 3.9; name one with PYTHON=..., such as that of: conda create -n k2 python=3.9"
"$python" -m venv "$folder"
"$folder/bin/python" -m pip install k2==1.23.4 'numpy<2'

# k2 links to libpython, which an interpreter from conda does not load by itself.
library=$("$python" -c 'import sysconfig; print(sysconfig.get_config_var("LIBDIR"))')/libpython3.9.so.1.0
if [ -f "$library" ]; then ln -sf "$library" "$folder/lib/python3.9/site-packages/k2/lib/"; fi
"$folder/bin/python" -c 'import k2' || die "k2 is installed in $folder, but does not load"
