#!/usr/bin/env bash
# Rewrite a misheard request from the user's repetition: examples, train, evaluate.
#
# Usage: egs/repair/run.sh [options] DATA EXP
#  e.g.: egs/repair/run.sh data/dstc2 exp/dstc2
#
# This is stage 5 of the top-level run.sh, whose stages 0 to 4 make DATA and what it reads in EXP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

config=             # a file of name=value lines; the command line wins over it
nj=$(nproc)         # parallel jobs
device=cpu          # where the networks train: cpu, cuda or auto
seed=0              # seed for generated pairs, training and the bootstrap
repair_config=      # a folder of settings; each of its files replaces the one of that name in conf/
ranker_turns=30000  # the most training turns to make examples of
extra_data=         # another corpus's DATA, whose train split is added
extra_exp=          # that corpus's EXP

. "$root/utils/begin_task.sh"

choose_settings repair_config "$root/egs/repair/conf" \
  pairs.yaml embeddings.yaml pointers.yaml candidates.yaml final.yaml

make_repair_pairs.py --ranker-turns "$ranker_turns" --seed "$seed" --config "${conf[pairs]}" \
  --detections "$exp/hyperarticulation" \
  ${extra_data:+--extra-train "$extra_data" "$extra_exp/decode" "$extra_exp/hyperarticulation"} \
  "$data" "$exp/decode" "$exp/repair_pairs"

# The paper's networks.
train_embeddings.py --seed "$seed" --device "$device" --config "${conf[embeddings]}" \
  "$exp/repair_pairs" "$exp/repair_embeddings"
train_pointers.py --nj "$nj" --seed "$seed" --device "$device" --config "${conf[pointers]}" \
  "$exp/repair_pairs" "$exp/repair_embeddings" "$exp/repair_pointers"

# The final system.
make_repair_examples.py --nj "$nj" --config "${conf[candidates]}" "$exp/repair_pairs" "$exp/repair_examples"
train_repairers.py --nj "$nj" --seed "$seed" --config "${conf[final]}" \
  "$exp/repair_pairs" "$exp/repair_examples" "$exp/repair_models"

evaluate_repair.py --nj "$nj" --seed "$seed" "$exp/repair_pairs" "$exp/repair_embeddings" \
  "$exp/repair_pointers" "$exp/repair_examples" "$exp/repair_models" "$exp/repair"
