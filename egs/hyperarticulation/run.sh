#!/usr/bin/env bash
# Detect a more effortful repeat and find its stressed word: examples, train, evaluate.
#
# Usage: egs/hyperarticulation/run.sh [options] DATA EXP
#  e.g.: egs/hyperarticulation/run.sh data/ravdess exp/ravdess
#
# This is stage 4 of the top-level run.sh, whose stages 0 to 3 make DATA and what it reads in EXP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

config=              # a file of name=value lines; the command line wins over it
nj=$(nproc)          # parallel jobs
device=cpu           # where the aligner runs: cpu, cuda or auto
seed=0               # seed for simulation, training and the bootstrap
pair_labels=auto     # corpus, simulated or weak; auto takes the first that the corpus allows
simulated_turns=600  # how many turns to simulate pairs from, over all splits
detector=auto        # auto chooses `final` on dev; shipped trains nothing and applies the shipped one
detector_config=     # the detectors' settings, in place of conf/detector.yaml
aligner=facebook/wav2vec2-base-960h  # for simulated pairs: the model that stage 2 used
precision=int8       # and its precision
f0=praat             # and stage 3's pitch tracker

. "$root/utils/begin_task.sh"

# Simulated pairs are a small corpus of their own, and are measured by the same steps as real ones.
sim=$exp/hyperarticulation_simulated
simulated=()
simulate_pairs.py --nj "$nj" --seed "$seed" --pair-labels "$pair_labels" --turns "$simulated_turns" \
  "$data" "$exp/align" "$sim/data"
if [ -f "$sim/data/corpus.json" ]; then
  compute_posteriors.py --nj "$nj" --device "$device" --asr "$aligner" --precision "$precision" \
    "$sim/data" "$sim/posteriors"
  decode.py --nj "$nj" "$sim/data" "$sim/posteriors" "$sim/decode"
  align.py --nj "$nj" "$sim/data" "$sim/decode" "$sim/posteriors" "$sim/align"
  extract_prosody.py --nj "$nj" --f0 "$f0" "$sim/data" "$sim/align" "$sim/prosody"
  simulated=(--simulated "$sim/data" "$sim/decode" "$sim/prosody")
fi

make_pair_examples.py --nj "$nj" --pair-labels "$pair_labels" "${simulated[@]}" \
  "$data" "$exp/decode" "$exp/align_posteriors" "$exp/prosody" "$exp/hyperarticulation_examples"

train_detectors.py --nj "$nj" --seed "$seed" --detector "$detector" \
  --config "${detector_config:-$root/egs/hyperarticulation/conf/detector.yaml}" \
  "$exp/hyperarticulation_examples" "$exp/hyperarticulation_detectors"

evaluate_detectors.py --seed "$seed" \
  "$exp/hyperarticulation_examples" "$exp/hyperarticulation_detectors" "$exp/hyperarticulation"
