#!/usr/bin/env bash
# Propose candidates beyond the first pass's lists and rank them with LambdaMART: examples, train, evaluate.
#
# Usage: egs/rescore/run.sh [options] DATA EXP
#  e.g.: egs/rescore/run.sh data/dstc2 exp/dstc2
#
# This is stage 7 of the top-level run.sh, whose stages 0 to 5 make DATA and what it reads in EXP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

config=             # a file of name=value lines; the command line wins over it
nj=$(nproc)         # parallel jobs
device=cpu          # where the corrector trains: cpu, cuda or auto
seed=0              # seed for training and for the bootstrap
rescore_config=     # a folder of settings; each of its files replaces the one of that name in conf/
names=              # a file of names that may be proposed, such as contacts: one a line
look_ahead=false    # add the row in which stage 5's repairs use the next turn
ranker_turns=30000  # the most training turns that the rankers get examples from
extra_data=         # another corpus's DATA, whose train split is added
extra_exp=          # that corpus's EXP

. "$root/utils/begin_task.sh"

choose_settings rescore_config "$root/egs/rescore/conf" corrector.yaml lambdamart.yaml
corpus=(--detections "$exp/hyperarticulation"
  ${extra_data:+--extra-train "$extra_data" "$extra_exp/decode" "$extra_exp/hyperarticulation"}
  "$data" "$exp/decode")
repairs=()
if $look_ahead; then repairs=(--repairs "$exp/repair"); fi

if [ -n "$names" ]; then read_names.py "$data" "$names" "$exp/rescore_names"; fi

train_correctors.py --nj "$nj" --seed "$seed" --device "$device" --config "${conf[corrector]}" \
  "${corpus[@]}" "$exp/rescore_correctors"

make_rescore_examples.py --nj "$nj" --correctors "$exp/rescore_correctors" --posteriors "$exp/posteriors" \
  --ranker-turns "$ranker_turns" ${names:+--names "$exp/rescore_names"} "${corpus[@]}" "$exp/rescore_examples"

train_rescorers.py --nj "$nj" --seed "$seed" --config "${conf[lambdamart]}" \
  "$exp/rescore_examples" "$exp/rescore_models"

evaluate_rescorers.py --nj "$nj" --seed "$seed" "${repairs[@]}" \
  "$data" "$exp/decode" "$exp/rescore_examples" "$exp/rescore_models" "$exp/rescore"
