#!/usr/bin/env python3
"""The peer for stages 1 to 3: transformers, torchaudio's decoder and aligner, and Praat, in a plain loop."""

import json
from pathlib import Path

import numpy as np
import parselmouth
import torch
from torchaudio.compliance.kaldi import fbank
from torchaudio.functional import forced_align, merge_tokens
from torchaudio.models.decoder import ctc_decoder
from transformers import AutoModelForCTC, AutoProcessor

from voicefix.asr.defaults import BEAM, SMALL_MODEL
from voicefix.corpus.audio import SAMPLE_RATE, Samples, load_samples
from voicefix.corpus.kaldi import write_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.turn import SPLITS
from voicefix.recipe.command import make_parser

FRAME_SHIFT = 0.02


def word_spans(emissions: torch.Tensor, tokens: list[int], separator: int) -> list[tuple[float, float]]:
    path, scores = forced_align(emissions, torch.tensor([tokens], dtype=torch.int32))
    words: list[list[float]] = [[]]
    for span in merge_tokens(path[0], scores[0]):
        if span.token == separator:
            words.append([])
        else:
            words[-1] += [span.start * FRAME_SHIFT, span.end * FRAME_SHIFT]
    return [(times[0], times[-1]) for times in words if times]


def word_features(samples: Samples, spans: list[tuple[float, float]]) -> list[list[float]]:
    sound = parselmouth.Sound(samples.astype(float), SAMPLE_RATE)
    pitch, intensity = sound.to_pitch_ac(0.01, 50.0, pitch_ceiling=500.0), sound.to_intensity(time_step=0.01)
    f0 = pitch.selected_array["frequency"]
    banks = fbank(
        torch.from_numpy(samples)[None], frame_length=100.0, num_mel_bins=13, snip_edges=False
    ).numpy()
    tracks = [
        (pitch.xs(), f0),
        (pitch.xs(), np.gradient(np.gradient(f0))),
        (intensity.xs(), intensity.values[0]),
    ]
    tracks += [(0.01 * np.arange(len(bank)), bank) for bank in banks.T]
    return [
        [*(float(np.interp(np.arange(start, end, 0.01), *track).mean()) for track in tracks), end - start]
        for start, end in spans
    ]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("data", type=Path, help="a prepared corpus")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    processor, model = (
        AutoProcessor.from_pretrained(SMALL_MODEL),
        AutoModelForCTC.from_pretrained(SMALL_MODEL),
    )
    pieces = processor.tokenizer.convert_ids_to_tokens(range(model.config.vocab_size))
    decoder = ctc_decoder(None, pieces, nbest=10, beam_size=BEAM, blank_token=pieces[0])
    texts, features = {}, {}
    for turn in (turn for split in SPLITS for turn in read_turns(args.data / split)):
        assert turn.audio
        samples = load_samples(turn.audio)
        with torch.inference_mode():
            inputs = processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
            emissions = model(**inputs).logits.log_softmax(-1)
        spelled = "".join(decoder.idxs_to_tokens(decoder(emissions)[0][0].tokens))
        texts[turn.id] = " ".join(spelled.replace("|", " ").split())
        if tokens := processor.tokenizer(texts[turn.id])["input_ids"]:
            features[turn.id] = word_features(samples, word_spans(emissions, tokens, pieces.index("|")))
    write_text(args.output / "text", texts)
    (args.output / "features.json").write_text(json.dumps(features))


if __name__ == "__main__":
    main()
