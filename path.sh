# shellcheck shell=bash
# Source this file to run steps by hand: it puts the environment, steps/ and utils/ on the path.
VOICEFIX_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")" && pwd)
export VOICEFIX_ROOT
export VOICEFIX_ENV=${VOICEFIX_ENV:-$VOICEFIX_ROOT/.venv}
export PATH=$VOICEFIX_ENV/bin:$VOICEFIX_ROOT/steps:$VOICEFIX_ROOT/utils:$PATH
if [ -n "${VOICEFIX_PYTHON:-}" ]; then PATH=$VOICEFIX_ROOT/utils/installed:$PATH; fi
export PYTHONPATH=$VOICEFIX_ROOT${PYTHONPATH:+:$PYTHONPATH}
export PYTHONUTF8=1
