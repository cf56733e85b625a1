# shellcheck shell=bash disable=SC2154  # the variables are run.sh's options
# shellcheck disable=SC2048  # each entry of stage_options is a list of names, to be split
# What run.sh needs around its stages: their selection, the lock, and the memory of a corpus's options.

declare -A stage_numbers=(
  [prepare]=0 [decode]=1 [align]=2 [prosody]=3 [hyperarticulation]=4 [repair]=5 [steer]=6 [rescore]=7 [report]=8
)
declare -A option_accepted=()  # remembered from earlier runs, or used by a stage that has finished
running_stage=
skipped_stages=()

# resolve_stage NAME: replace the stage's name in that option by its number.
resolve_stage() {
  local value=${!1}
  [ -n "$value" ] || return 0
  printf -v "$1" %s "${stage_numbers[$value]:-$value}"
  expect_value "$1" '[0-8]' "a number from 0 to 8, or a stage's name (see --help)"
}

# Fill skipped_stages with names. Only a stage that no later one reads can be left out.
resolve_skipped_stages() {
  local -a given
  local value
  read -ra given <<<"${skip_stages//,/ }"
  for value in "${given[@]}"; do
    case $value in
      5 | repair) skipped_stages+=(repair) ;;
      6 | steer) skipped_stages+=(steer) ;;
      7 | rescore) skipped_stages+=(rescore) ;;
      resolve) skipped_stages+=(resolve) ;;
      *) die "--skip-stages takes repair (5), steer (6), rescore (7) or resolve, not '$value'" ;;
    esac
  done
}

is_left_out() { [[ " ${skipped_stages[*]} " == *" $1 "* ]]; }

lock_experiment() {
  ! $dry_run || return 0
  mkdir -p "$exp" || die "cannot write to $exp"
  exec 9>>"$exp/.lock"
  flock -n 9 ||
    die "another run (process $(cat "$exp/.lock")) is using $exp; wait for it, or use another --work-dir"
  echo $$ >"$exp/.lock"
}

recall_options() {
  local name
  option_given=()
  [ -f "$exp/options.conf" ] || return 0
  read_options "$exp/options.conf"
  for name in "${!option_given[@]}"; do option_accepted[$name]=${option_given[$name]}; done
}

# make_absolute NAME...: remembered paths must work from any folder. A value that is no path stays.
make_absolute() {
  local name
  for name in "$@"; do
    if [ -e "${!name}" ] && [ "$name=${!name}" != lm=train ]; then
      set_option "$name" "$(realpath --no-symlinks -- "${!name}")"
    fi
  done
}

# save_options ARRAY: write the stages' options that the named array holds.
save_options() {
  local -n values=$1
  local name
  for name in ${stage_options[*]}; do
    if [ -n "${values[$name]+set}" ]; then printf '%s="%s"\n' "$name" "${values[$name]}"; fi
  done >"$exp/options.conf.new"
  mv "$exp/options.conf.new" "$exp/options.conf"
}

# A killed run resumes with all its options. One that stops on an error keeps only those that a stage
# accepted, so that a mistyped value does not haunt the next run.
remember_options() {
  ! $dry_run || return 0
  save_options option_given
  trap 'case $? in 1 | 2) save_options option_accepted ;; esac' EXIT
}

# In a dry run, each step only says what it would do. A file tells it which folders would be new by then.
begin_dry_run() {
  VOICEFIX_PLAN=$(mktemp)
  export VOICEFIX_PLAN
  trap 'rm -f "$VOICEFIX_PLAN"' EXIT
}

# Stages 1 to 3 treat audio as the model's own corpus did, unless told otherwise.
adopt_model_options() {
  local name value options
  options=$(model_options.py "$model")
  while IFS='=' read -r name value; do
    [ -n "${option_given[$name]+set}" ] || printf -v "$name" %s "$value"
  done <<<"$options"
}

# begin_stage NAME: fails past --stop-stage and for a skipped stage; otherwise tells the stage's steps when to run again.
begin_stage() {
  local name
  for name in ${running_stage:+${stage_options[running_stage]:-}}; do
    if [ -n "${option_given[$name]+set}" ]; then option_accepted[$name]=${option_given[$name]}; fi
  done
  [ "${stage_numbers[$1]}" -le "$stop_stage" ] || return 1
  running_stage=${stage_numbers[$1]}
  if is_left_out "$1"; then
    echo "Stage $running_stage: $1 is left out by --skip-stages" >&2
    return 1
  fi
  export VOICEFIX_STAGE=$running_stage VOICEFIX_RERUN=changed
  if [ -n "$stage" ]; then
    if [ "$running_stage" -ge "$stage" ]; then VOICEFIX_RERUN=always; else VOICEFIX_RERUN=never; fi
  fi
  echo "Stage $running_stage: $1" >&2
}

# Print the command that gives these results from nothing, with paths below this folder made relative.
full_command() {
  local name value
  printf '%s --corpus %s' "${VOICEFIX_COMMAND:-./run.sh}" "$corpus"
  for name in work_dir ${stage_options[*]}; do
    [ -n "${option_given[$name]:-}" ] || continue
    value=${option_given[$name]}
    if [[ $value == /* ]]; then value=$(realpath --no-symlinks --relative-to=. -m -- "$value"); fi
    printf ' --%s %q' "${name//_/-}" "$value"
  done
}
