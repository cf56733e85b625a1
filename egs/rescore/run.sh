#!/usr/bin/env bash
# Rescore the first pass's N-best lists with LambdaMART: examples, train, evaluate.
#
# Usage: egs/rescore/run.sh [options] DATA EXP
#  e.g.: egs/rescore/run.sh data/dstc2 exp/dstc2
#
# This is stage 7 of the top-level run.sh, whose stages 0 to 4 make DATA and what it reads in EXP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

config=         # a file of name=value lines; the command line wins over it
nj=$(nproc)     # parallel jobs
seed=0          # seed for training and for the bootstrap
ranker_config=  # LambdaMART's settings, in place of conf/lambdamart.yaml
extra_data=     # another corpus's DATA, whose train split is added
extra_exp=      # that corpus's EXP

. "$root/utils/parse_options.sh"
parse_options "$@"
expect_arguments 2
data=${arguments[0]}
exp=${arguments[1]}
. "$root/path.sh"

make_rescore_examples.py --nj "$nj" --detections "$exp/hyperarticulation" \
  ${extra_data:+--extra-train "$extra_data" "$extra_exp/decode" "$extra_exp/hyperarticulation"} \
  "$data" "$exp/decode" "$exp/rescore_examples"

train_rescorers.py --nj "$nj" --seed "$seed" --config "${ranker_config:-$root/egs/rescore/conf/lambdamart.yaml}" \
  "$exp/rescore_examples" "$exp/rescore_rankers"

evaluate_rescorers.py --seed "$seed" \
  "$data" "$exp/decode" "$exp/rescore_examples" "$exp/rescore_rankers" "$exp/rescore"
