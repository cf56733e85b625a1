#!/usr/bin/env bash
# The whole pipeline, from a corpus to a table of word error rate reductions (WERR).
#
# Usage: ./run.sh [options]
#
# Stages: 0 prepare, 1 decode, 2 align, 3 prosody, 4 hyperarticulation, 5 repair, 6 steer, 7 rescore,
# 8 report, which first joins the tasks into one model (resolve).
# Without --stage, a run resumes: it skips each step whose inputs, options and source are unchanged.
# A corpus's options are remembered between runs. See docs/recipe.md.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)

corpus=mini            # mini, an4, dstc2, dstc2_batch, ravdess, topv2, or any other name for your own
corpus_dir=            # where the corpus lies; a public one is downloaded if this is not given
model=                 # apply this model in place of training: another corpus's exp/<corpus>/model, or shipped
work_dir=.             # data/, exp/ and download/ go here
stage=                 # run this stage (number or name) and the later ones again
stop_stage=8           # the last stage to run
skip_stages=           # stages to leave out: repair, steer, rescore, resolve, or several in quotes
dry_run=false          # check the corpus, and show which steps would run and why; write nothing
config=                # a file of name=value lines; the command line wins over it
nj=$(nproc)            # parallel jobs
cmd=local              # where the jobs run: local, or slurm
slurm_config=          # the partition, memory, time and GPUs to ask Slurm for, in place of conf/slurm.yaml
device=cpu             # where the recogniser runs and the networks train: cpu, cuda or auto
prepare_opts=          # options for the corpus's preparation script
language=              # your corpus's, as a code such as de; by default English, unless its texts look otherwise
language_config=       # how to normalise its texts, and more, in place of its language.yaml
acoustic_scale=        # for its Kaldi N-best costs; by default, the scale that gives the lists' ranks
allow_commands=false   # run any command in its wav.scp, not only plain conversions
asr=nvidia/parakeet-ctc-0.6b  # a Hugging Face CTC model, by name or folder; simulated corpora have their own
precision=int8         # int8 (ONNX Runtime) or float32 (transformers)
nbest=10               # hypotheses to keep for each turn
search=beam            # beam, over any words; or k2, which keeps lattices over the language model's words
k2_python=             # the Python of an environment that has k2, if not the one that utils/install_k2.sh makes
lm=                    # first-pass language model: none, train or an ARPA file; by default none, and train for k2
lm_weight=0.8          # its weight against the acoustic score
aligner=auto           # the CTC model that times words; auto is --asr unless its frames are too coarse
align_to=hypothesis    # hypothesis or reference
f0=praat               # pitch tracker: praat or world
pair_labels=auto       # what the detector learns from: corpus, simulated or weak labels; auto tries them in turn
detector=auto          # stage 4's `final`: auto trains one where there are labels; shipped takes the English model's
simulated_turns=600    # how many turns to simulate pairs from
detector_config=       # the detectors' settings, in place of egs/hyperarticulation/conf/detector.yaml
repair_config=         # a folder whose files replace those of the same names in egs/repair/conf
steer_config=          # the same for egs/steer/conf
steer_from=shipped     # what steering's `final` starts from: shipped, a model's folder, or a Hugging Face BERT
steer_parses=predicted  # the trees that STEER+ reads: predicted from the words, given in the log, or none
steer_seeds=1          # how many times to train STEER and STEER+
held_out_domains=      # train steering once more without these domains, in quotes, and score it on them
rescore_config=        # a folder whose files replace those of the same names in egs/rescore/conf
names=                 # a file of names that rescoring may propose, such as contacts: one a line
resolve_config=        # a folder whose files replace those of the same names in egs/resolve/conf
ranker_turns=30000     # the most training turns that the rankers of repair and rescoring get examples from
extra_train=           # another corpus in the work folder, whose train split is added to this one's
seed=0                 # seed for training and for the bootstrap

# The options that shape each stage's results. These are the ones remembered.
stage_options=(
  [0]="corpus_dir model prepare_opts language language_config acoustic_scale allow_commands"
  [1]="asr precision search k2_python nbest lm lm_weight"
  [2]="aligner align_to"
  [3]="f0"
  [4]="detector pair_labels simulated_turns detector_config seed"
  [5]="skip_stages repair_config ranker_turns extra_train"
  [6]="steer_config steer_from steer_parses steer_seeds held_out_domains"
  [7]="rescore_config names"
  [8]="resolve_config"
)

. "$root/utils/parse_options.sh"
. "$root/utils/stages.sh"
. "$root/utils/write_report.sh"
parse_options "$@"
expect_arguments 0
expect_value corpus '[[:alnum:]_][[:alnum:]_.-]*' "a name of letters, digits, '_', '.' and '-'"
[ "$corpus" != log ] || die "data/log holds the logs of stage 0; give the corpus another name"
expect_value work_dir '.+' "a folder"
data=$work_dir/data/$corpus
exp=$work_dir/exp/$corpus
lock_experiment

# Weakest first: the corpus's own defaults, the last run's options, then --config and the command line.
if [ -f "$root/local/$corpus/defaults.conf" ]; then read_options "$root/local/$corpus/defaults.conf"; fi
recall_options
parse_options "$@"
resolve_stage stage
resolve_stage stop_stage
expect_value stop_stage "[${stage:-0}-8]" "a stage that is not before --stage"
resolve_skipped_stages
expect_value nj '[1-9][0-9]*' "a positive number"
expect_value seed '[0-9]{1,9}' "a whole number of up to 9 digits"
expect_value cmd 'local|slurm|run\.pl|slurm\.pl' "local or slurm"
expect_value device 'cpu|cuda|auto' "cpu, cuda or auto"
expect_value search 'beam|k2' "beam or k2"
expect_value align_to 'hypothesis|reference' "hypothesis or reference"
expect_value f0 'praat|world' "praat or world"
expect_value detector 'auto|shipped' "auto or shipped"
expect_value pair_labels 'auto|corpus|simulated|weak' "auto, corpus, simulated or weak"
expect_value steer_parses 'predicted|given|none' "predicted, given or none"
expect_value steer_seeds '[1-9][0-9]{0,2}' "a number from 1 to 999"
make_absolute corpus_dir language_config asr lm aligner detector_config repair_config steer_config steer_from \
  rescore_config names resolve_config k2_python
[ "$model" = shipped ] || make_absolute model
extra=(${extra_train:+--extra-data "$work_dir/data/$extra_train" --extra-exp "$work_dir/exp/$extra_train"})

"$root/utils/setup.sh"
. "$root/path.sh"
remember_options
case $cmd in
  slurm*) export VOICEFIX_CMD=slurm VOICEFIX_SLURM_CONFIG=$slurm_config ;;
  *) export VOICEFIX_CMD=local ;;
esac
if $dry_run; then begin_dry_run; fi
if [ "$model" = shipped ]; then model=$(python3 -Pc 'from voicefix.shipped import ENGLISH; print(ENGLISH)'); fi
if [ -n "$model" ]; then adopt_model_options; fi

if begin_stage prepare; then
  prepare=$root/local/prepare_$corpus.py
  read -ra options <<<"$prepare_opts"
  if [ -f "$prepare" ]; then
    [ -z "$language$language_config$acoustic_scale" ] ||
      die "--language, --language-config and --acoustic-scale are for your own corpus, and $corpus is built in"
  else
    prepare=prepare_corpus.py
    options=(--allow-commands "$allow_commands" ${model:+--model "$model"} ${language:+--language "$language"}
      ${language_config:+--language-config "$language_config"} ${acoustic_scale:+--acoustic-scale "$acoustic_scale"}
      "${options[@]}")
    # The validator runs the corpus's pipes, and a dry run must not run just any command.
    if $dry_run && ! $allow_commands && [ -n "$corpus_dir" ]; then
      validate_corpus.py --nj "$nj" "${options[@]}" "$corpus_dir" | sed 's/^/  /' >&2
    fi
  fi
  "$prepare" --cmd local --nj "$((nj < $(nproc) ? nj : $(nproc)))" --download-dir "$work_dir/download" ${corpus_dir:+--corpus-dir "$corpus_dir"} \
    "${options[@]}" "$data"
fi

# The default models are English, so another language has to name its own.
english=true
if grep -qs '"english": false' "$data/language.json"; then english=false; fi
if ! $english && [ -z "$model${option_given[asr]:-}" ]; then asr=none; fi

if begin_stage decode; then
  k2=(${k2_python:+--k2-python "$k2_python"})
  if [ "$search" = k2 ]; then
    lm=${lm:-train}
    [ -d "$exp/decode/graphs" ] || check_k2.py "${k2[@]}"  # before the recogniser's hours, not after them
  fi
  compute_posteriors.py --nj "$nj" --device "$device" --asr "$asr" --precision "$precision" \
    --turns undecoded --reuse "$data/posteriors" "$data" "$exp/posteriors"
  decode.py --nj "$nj" --search "$search" "${k2[@]}" --nbest "$nbest" --lm "${lm:-none}" --lm-weight "$lm_weight" \
    "$data" "$exp/posteriors" "$exp/decode"
fi

if begin_stage align; then
  if [ "$aligner" = auto ]; then
    # Frames longer than 40 ms cannot measure a word's duration.
    aligner=facebook/wav2vec2-base-960h
    if ! $english || awk '{ exit $1 > 0.04 }' "$exp/posteriors/frame_shift" 2>/dev/null; then aligner=$asr; fi
  fi
  compute_posteriors.py --nj "$nj" --device "$device" --asr "$aligner" --precision "$precision" \
    --reuse "$exp/posteriors" --reuse "$data/posteriors" "$data" "$exp/align_posteriors"
  align.py --nj "$nj" --align-to "$align_to" "$data" "$exp/decode" "$exp/align_posteriors" "$exp/align"
fi

if begin_stage prosody; then
  extract_prosody.py --nj "$nj" --f0 "$f0" "$data" "$exp/align" "$exp/prosody"
fi

export VOICEFIX_LANGUAGE=$data/language.json
if [ -n "$model" ]; then
  detections=(--detections "$exp/resolve_detections")
  if begin_stage hyperarticulation; then
    apply_detector.py "$model" "$data" "$exp"/{decode,align_posteriors,prosody,resolve_detections}
  fi
  if begin_stage rescore; then
    apply_rescorer.py --nj "$nj" --seed "$seed" "${detections[@]}" "$model" "$data" "$exp"/{decode,posteriors,rescore}
  fi
  if begin_stage report; then
    is_left_out rescore || detections+=(--rescored "$exp/rescore")
    is_left_out resolve || evaluate_resolver.py --nj "$nj" --seed "$seed" --answer all "${detections[@]}" \
      "$data" "$exp/decode" "$model" "$exp/resolve"
    write_report hyperarticulation repair steer
  fi
  exit
fi

if begin_stage hyperarticulation; then
  "$root/egs/hyperarticulation/run.sh" --nj "$nj" --device "$device" --seed "$seed" \
    --pair-labels "$pair_labels" --simulated-turns "$simulated_turns" --detector-config "$detector_config" \
    --detector "$detector" --aligner "$aligner" --precision "$precision" --f0 "$f0" "$data" "$exp"
fi

if begin_stage repair; then
  "$root/egs/repair/run.sh" --nj "$nj" --device "$device" --seed "$seed" --repair-config "$repair_config" \
    --ranker-turns "$ranker_turns" "${extra[@]}" "$data" "$exp"
fi

if begin_stage steer; then
  "$root/egs/steer/run.sh" --nj "$nj" --device "$device" --seed "$seed" --steer-config "$steer_config" \
    --steer-from "$steer_from" --steer-parses "$steer_parses" --steer-seeds "$steer_seeds" \
    --held-out-domains "$held_out_domains" "${extra[@]}" "$data" "$exp"
fi

if begin_stage rescore; then
  look_ahead=true
  if is_left_out repair; then look_ahead=false; fi
  "$root/egs/rescore/run.sh" --nj "$nj" --device "$device" --seed "$seed" --rescore-config "$rescore_config" \
    --ranker-turns "$ranker_turns" --names "$names" --look-ahead "$look_ahead" "${extra[@]}" "$data" "$exp"
fi

if begin_stage report; then
  if ! is_left_out resolve; then
    "$root/egs/resolve/run.sh" --nj "$nj" --seed "$seed" --resolve-config "$resolve_config" \
      --steer-config "$steer_config" --left-out "${skipped_stages[*]}" "$data" "$exp"
  fi
  write_report
fi
