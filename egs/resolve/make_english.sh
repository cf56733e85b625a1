#!/usr/bin/env bash
# Train the shipped English model, and put it in voicefix/english.
#
# Usage: egs/resolve/make_english.sh [options]
#
# Parts: 1 the detector, from AN4; 2 steering, from TOPv2; 3 repair and the decision, from TOPv2.
# Each replaces its folder in voicefix/english, where the later parts find it.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

from_part=1  # start here, and keep the earlier parts as they are shipped
corpora=     # a folder with copies of an4 and topv2; without it, they are downloaded
work_dir=.   # data/, exp/ and download/ go here

. "$root/utils/parse_options.sh"
parse_options "$@"
expect_arguments 0
expect_value from_part '[1-3]' "1, 2 or 3"
english=$root/voicefix/english
conf=$root/egs/resolve/conf/english

recipe() {
  "$root/run.sh" --work-dir "$work_dir" --corpus "$1" ${corpora:+--corpus-dir "$corpora/$1"} "${@:2}"
}

# ship SOURCE NAME
ship() {
  rm -rf "${english:?}/$2"
  cp -R "$1" "$english/$2"
}

if [ "$from_part" -le 1 ]; then
  recipe an4 --asr facebook/wav2vec2-base-960h --pair-labels simulated --stop-stage 4
  ship "$work_dir/exp/an4/hyperarticulation_detectors/extended" detector
fi

if [ "$from_part" -le 2 ]; then
  recipe topv2 --detector shipped --skip-stages repair --stop-stage 6
  ship "$work_dir/exp/topv2/steer_models/final" steer
fi

# No rescoring ships: it would learn one recogniser's errors and one corpus's language.
recipe topv2 --detector shipped --skip-stages "steer rescore" --repair-config "$conf" --resolve-config "$conf"
for name in repair decision model.json; do ship "$work_dir/exp/topv2/model/$name" $name; done
