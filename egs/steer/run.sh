#!/usr/bin/env bash
# Tell when a follow-up extends the last request: examples, train, evaluate.
#
# Usage: egs/steer/run.sh [options] DATA EXP
#  e.g.: egs/steer/run.sh data/dstc2 exp/dstc2
#
# This is stage 6 of the top-level run.sh, whose stages 0 and 1 make DATA and what it reads in EXP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

config=                 # a file of name=value lines; the command line wins over it
nj=$(nproc)             # parallel jobs
device=cpu              # where the networks train: cpu, cuda or auto
seed=0                  # seed for training and the bootstrap
steer_config=           # a folder of settings; each of its files replaces the one of that name in conf/
steer_from=shipped      # what `final` starts from: shipped, a model's folder, or a Hugging Face BERT
steer_parses=predicted  # the trees that STEER+ reads: predicted from the words, given in the log, or none
steer_seeds=1           # how many times to train STEER and STEER+
held_out_domains=       # train once more without these domains, and score on them
pretrained_share=0.3    # how far `final` is moved back towards a pretrained encoder
spoken_pairs=600        # how many written test pairs to speak and recognise
extra_data=             # another corpus's DATA, whose train split is added
extra_exp=              # that corpus's EXP

. "$root/utils/begin_task.sh"
choose_settings steer_config "$root/egs/steer/conf" \
  pairs.yaml replies.yaml networks.yaml from_model.yaml from_encoder.yaml requests
final=${conf[from_encoder]}
if [ "$steer_from" = shipped ] || [ -f "$steer_from/steerer.json" ]; then final=${conf[from_model]}; fi

make_pairs() {
  make_steer_pairs.py --config "${conf[pairs]}" --replies "${conf[replies]}" \
    ${extra_data:+--extra-train "$extra_data" "$extra_exp/decode"} "${@:2}" "$data" "$exp/decode" "$1"
}

train_final() {
  exec train_steerer.py --seed "$seed" --device "$device" --config "$final" --start "$steer_from" \
    --replies "${conf[replies]}" --requests "${conf[requests]}" "$data" "$exp/decode" "$1_pairs" "$1_tuned"
}

trainings=()
wait_for_trainings() {
  for job in "${trainings[@]}"; do wait "$job"; done
  trainings=()
}

# train_networks PREFIX OPTION...: on the cores that `final` leaves.
train_networks() {
  train_steer_networks.py --nj $((nj - ${#trainings[@]})) --seed "$seed" --device "$device" \
    --config "${conf[networks]}" "${@:2}" "$1_pairs" "$1_networks"
}
trap 'jobs -pr | xargs -r kill' EXIT

make_pairs "$exp/steer_pairs"
held_out=${held_out_domains:+$exp/steer_held_out/steer}
if [ -n "$held_out" ]; then make_pairs "${held_out}_pairs" --held-out-domains "$held_out_domains"; fi
speak_steer_pairs.py --nj "$nj" --count "$spoken_pairs" "$exp/steer_pairs" "$exp/steer_spoken"

# A training of `final` takes longest and uses one core, so these start first, side by side.
prefixes=("$exp/steer" ${held_out:+"$held_out"})
for prefix in "${prefixes[@]}"; do
  train_final "$prefix" &
  trainings+=($!)
  if [ "${#trainings[@]}" -ge "$nj" ]; then wait_for_trainings; fi
done
train_networks "$exp/steer" --seeds "$steer_seeds" --parses "$steer_parses" --spoken "$exp/steer_spoken"
if [ -n "$held_out" ]; then train_networks "$held_out" --parses none; fi
wait_for_trainings
for prefix in "${prefixes[@]}"; do
  blend_steerer.py --start "$steer_from" --pretrained-share "$pretrained_share" "$prefix"_{pairs,tuned,models}
done

if [ -n "$held_out" ]; then
  evaluate_steering.py --nj "$nj" --seed "$seed" "$held_out"_{pairs,networks,models} "$held_out"
fi

evaluate_steering.py --nj "$nj" --seed "$seed" --spoken "$exp/steer_spoken" ${held_out:+--held-out "$held_out"} \
  "$exp"/steer_{pairs,networks,models} "$exp/steer"
