# shellcheck shell=bash disable=SC2034  # the caller reads conf
# Let a folder of the user's replace some of a recipe's settings.

declare -A conf

# choose_settings OPTION DEFAULTS NAME...: set conf[NAME without .yaml] to the path of that name in the option's
# folder, or else in DEFAULTS.
choose_settings() {
  local option=$1 own=${!1} defaults=$2 name replaced=
  shift 2
  for name in "$@"; do
    conf[${name%.yaml}]=$defaults/$name
    if [ -n "$own" ] && [ -e "$own/$name" ]; then
      conf[${name%.yaml}]=$own/$name
      replaced=true
    fi
  done
  [ -z "$own" ] || [ -n "$replaced" ] || die "--${option//_/-} $own is no folder with any of these: $*"
}
