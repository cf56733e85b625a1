#!/usr/bin/env bash
# Create the Python environment, or bring it up to date with requirements.txt.
#
# Usage: utils/setup.sh [options]
#
# The environment is .venv, or the folder in $VOICEFIX_ENV. $PYTHON names the interpreter to build it from.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

dev=false  # also install the test and lint tools

. "$root/utils/parse_options.sh"
parse_options "$@"
expect_arguments 0

# Under `voicefix run`, pip has installed everything.
[ -z "${VOICEFIX_PYTHON:-}" ] || exit 0

lists=(requirements.txt)
if $dev; then lists+=(requirements-dev.txt); fi
environment=${VOICEFIX_ENV:-$root/.venv}
version=$(<"$root/.python-version")

# A copy of each list inside the environment records a finished install.
is_installed() { cmp -s "$root/$1" "$environment/voicefix-$1"; }

install() {
  "$environment/bin/python" -m pip install -r "$root/$1" || return
  "$environment/bin/python" -c 'import kenlm' 2>/dev/null || "$root/utils/install_kenlm.sh" "$environment/bin/python"
}

for list in "${lists[@]}"; do
  is_installed "$list" && continue
  mkdir -p "$environment"
  exec 8>"$environment/voicefix.lock"
  flock 8
  is_installed "$list" && continue

  if [ ! -x "$environment/bin/pip" ]; then
    python=${PYTHON:-python$version}
    "$python" -m venv "$environment" ||
      die "cannot create $environment; it needs Python $version with its venv module: name one with PYTHON=..."
  fi
  "$environment/bin/python" -c "import sys; sys.exit(sys.version_info < (${version/./, }))" ||
    die "$environment has a Python older than $version; remove that folder, and name a newer one with PYTHON=..."
  log=$environment/voicefix-install.log
  echo "Installing $list into $environment; this takes a few minutes, once (log: $log)" >&2
  if ! install "$list" >"$log" 2>&1; then
    tail -n 15 "$log" >&2
    die "the install failed; it needs a network and a C++ compiler (log: $log)"
  fi
  cp "$root/$list" "$environment/voicefix-$list"
done
