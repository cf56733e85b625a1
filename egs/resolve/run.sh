#!/usr/bin/env bash
# Join the tasks' final systems into one resolver, EXP/model: train its decision, export, evaluate.
#
# Usage: egs/resolve/run.sh [options] DATA EXP
#  e.g.: egs/resolve/run.sh data/dstc2 exp/dstc2
#
# This is part of stage 8 of the top-level run.sh, whose earlier stages make DATA and what it reads in EXP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

config=          # a file of name=value lines; the command line wins over it
nj=$(nproc)      # parallel jobs
seed=0           # seed for generated dialogs, training and the bootstrap
resolve_config=  # a folder of settings; each of its files replaces the one of that name in conf/
steer_config=    # stage 6's, for its replies and requests
left_out=        # tasks whose models in EXP are not to be used, in quotes

. "$root/utils/begin_task.sh"

# Without a model of its own, repair or steering uses the shipped one, and nothing is rescored.
has_model() { [[ " $left_out " != *" $1 "* && -d $exp/$1_models/final ]]; }
models=() rescored=() exported=()
for task in repair steer; do
  if has_model $task; then models+=("--$task" "$exp/${task}_models/final"); fi
done
if has_model rescore; then
  rescored=(--rescored "$exp/rescore")
  exported=(--rescore "$exp/rescore_models/final")
fi
corpus=("${rescored[@]}" --detections "$exp/hyperarticulation" "$data" "$exp/decode")

choose_settings steer_config "$root/egs/steer/conf" \
  pairs.yaml replies.yaml networks.yaml from_model.yaml from_encoder.yaml requests
wording=(--replies "${conf[replies]}" --requests "${conf[requests]}")
choose_settings resolve_config "$root/egs/resolve/conf" decision.yaml

train_resolver.py --nj "$nj" --seed "$seed" --config "${conf[decision]}" "${wording[@]}" "${models[@]}" \
  "${corpus[@]}" "$exp/resolve_decision"

export_model.py "${models[@]}" "${exported[@]}" --detectors "$exp/hyperarticulation_detectors" \
  --detections "$exp/hyperarticulation" --front-end "$exp"/{posteriors,decode,align_posteriors,prosody} \
  "$data" "$exp/resolve_decision" "$exp/model"

evaluate_resolver.py --nj "$nj" --seed "$seed" "${corpus[@]}" "$exp/model" "$exp/resolve"
