# shellcheck shell=bash
# Kaldi-style options for the script that sources this file.
#
# The script declares each option on an unindented line, `name=default  # what it does`. Those lines and
# the comment at the top of the script are also its --help. Values are only ever assigned, never evaluated.

option_line='^([a-z][a-z0-9_]*)=(.*[^ ])?  +# (.*)$'
declare -A option_default=()
declare -A option_given=()  # every option that a file or the command line has set
arguments=()                # what is left of the command line

die() {
  echo "${0##*/}: error: $*" >&2
  exit 1
}

declare_options() {
  local line name
  while IFS= read -r line; do
    [[ $line =~ $option_line ]] || continue
    name=${BASH_REMATCH[1]}
    option_default[$name]=${!name}
  done <"$0"
}

print_help() {
  local line name
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
  printf '\nOptions:\n'
  while IFS= read -r line; do
    [[ $line =~ $option_line ]] || continue
    name=${BASH_REMATCH[1]}
    printf '  --%-15s %s%s\n' "${name//_/-}" "${BASH_REMATCH[3]}" \
      "${option_default[$name]:+ [${option_default[$name]}]}"
  done <"$0"
}

# A switch takes true or false, and alone it means true.
is_switch() { [[ $1 =~ ^[a-z0-9_-]+$ && ${option_default[${1//-/_}]:-} =~ ^(true|false)$ ]]; }

# set_option NAME VALUE [PLACE]: PLACE starts the error message.
set_option() {
  local name=${1//-/_} value=$2 place=${3:-}
  if [[ ! $name =~ ^[a-z0-9_]+$ || -z ${option_default[$name]+declared} ]]; then
    die "${place}there is no option --$1; see --help"
  fi
  if is_switch "$name" && [[ ! $value =~ ^(true|false)$ ]]; then
    die "${place}--$1 takes true or false, not '$value'"
  fi
  printf -v "$name" %s "$value"
  option_given[$name]=$value
}

# read_options FILE: one `name=value` or `--name value` a line, with optional quotes and # comments.
read_options() {
  local line number=0 name value
  local setting='^ *(--)?([A-Za-z0-9_-]+)( *= *| +)(.*)$' quoted=$'^(["\'])(.*)["\'] *(#.*)?$'
  [ -f "$1" ] || die "there is no configuration file $1"
  while IFS= read -r line || [ -n "$line" ]; do
    number=$((number + 1))
    line=${line#$'\xef\xbb\xbf'} line=${line%$'\r'} line=${line//$'\t'/ }
    [[ $line =~ ^\ *(#.*)?$ ]] && continue
    [[ $line =~ $setting ]] || die "$1:$number: expected name=value"
    name=${BASH_REMATCH[2]} value=${BASH_REMATCH[4]}
    if [[ $value =~ $quoted ]]; then
      value=${BASH_REMATCH[2]}
    else
      value=" $value" value=${value%% #*} value=${value# } value=${value%"${value##*[! ]}"}
    fi
    set_option "$name" "${value/#\~\//$HOME/}" "$1:$number: "
  done <"$1"
}

# parse_options "$@": the command line wins over --config, wherever that stands.
parse_options() {
  local option_names=() option_values=() index
  arguments=()
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) print_help && exit 0 ;;
      --*=*) index=${1%%=*} && option_names+=("${index#--}") && option_values+=("${1#*=}") ;;
      --*)
        option_names+=("${1#--}") && index=${1#--}
        if is_switch "$index" && [[ ${2:---} == --* ]]; then
          option_values+=(true)
        else
          [ $# -ge 2 ] || die "$1 needs a value"
          option_values+=("$2") && shift
        fi
        ;;
      *) arguments+=("$1") ;;
    esac
    shift
  done
  for index in "${!option_names[@]}"; do
    if [ "${option_names[index]}" = config ]; then read_options "${option_values[index]}"; fi
  done
  for index in "${!option_names[@]}"; do
    set_option "${option_names[index]}" "${option_values[index]}"
  done
}

expect_arguments() {
  [ ${#arguments[@]} -eq "$1" ] ||
    die "expected $1 arguments besides options, got ${#arguments[@]}${arguments[0]+: ${arguments[*]}}; see --help"
}

# expect_value NAME PATTERN WORDS: stop unless the option's whole value matches.
expect_value() {
  [[ ${!1} =~ ^($2)$ ]] || die "--${1//_/-} takes $3, not '${!1}'"
}

declare_options
