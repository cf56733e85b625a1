# shellcheck shell=bash disable=SC2154  # root is the sourcing script's
# How each egs/<task>/run.sh begins, once it has declared its options: it reads them, then DATA and EXP.

. "$root/utils/parse_options.sh"
. "$root/utils/choose_settings.sh"
parse_options "$@"
expect_arguments 2
data=${arguments[0]}
exp=${arguments[1]}
. "$root/path.sh"
export VOICEFIX_LANGUAGE=$data/language.json
