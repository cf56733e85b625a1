#!/usr/bin/env python3
"""Measure stage 2's word times against TIMIT's, beside pocketsphinx, and on words of a known stretch."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from pocketsphinx import Decoder

from voicefix.asr.aligner import Aligner
from voicefix.asr.boundaries import widen_spikes
from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.model import fetch_model
from voicefix.asr.recogniser import Recogniser
from voicefix.corpus.audio import SAMPLE_RATE, Samples
from voicefix.corpus.turn import Word
from voicefix.recipe.command import make_parser
from voicefix.report.markup import table
from voicefix.simulate.vocoder import Changes, Vocoder

# The phone head's layer was chosen on these four speakers. Nothing was chosen on the others.
DESIGN_SPEAKERS = ("fvmh0", "marc0", "ftlg0", "mbma1")
STRETCH = 1.3
SHORTEST_STRETCHED = 0.2  # seconds

Method = Callable[[Samples, str], Sequence[Word] | None]


@dataclass(frozen=True)
class Utterance:
    held_out: bool
    samples: Samples
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def read_timit(folder: Path) -> list[Utterance]:
    utterances = []
    for path in sorted(folder.glob("*/*.wrd")):
        rows = map(str.split, path.read_text().splitlines())
        words = [Word(text, int(start) / SAMPLE_RATE, int(end) / SAMPLE_RATE) for start, end, text in rows]
        audio = next(p for p in map(path.with_suffix, (".flac", ".wav")) if p.exists())
        samples = soundfile.read(audio, dtype="float32")[0]
        utterances.append(Utterance(not path.parent.name.endswith(DESIGN_SPEAKERS), samples, words))
    return utterances


def our_methods() -> dict[str, Method]:
    model = fetch_model(SMALL_MODEL)
    recogniser, aligner = Recogniser(model), Aligner(model)

    def spikes(samples: Samples, text: str) -> list[Word]:
        return aligner.spikes(recogniser(samples).tokens, text.split())

    return {
        "CTC spans": spikes,
        "CTC spans, widened": lambda samples, text: widen_spikes(
            spikes(samples, text), len(samples) / SAMPLE_RATE
        ),
        "voicefix": lambda samples, text: aligner.align(
            recogniser(samples), text, len(samples) / SAMPLE_RATE
        )[0],
    }


def pocketsphinx_method() -> Method:
    decoder = Decoder(samprate=SAMPLE_RATE, bestpath=False, loglevel="FATAL")

    def align(samples: Samples, text: str) -> list[Word] | None:
        if not all(map(decoder.lookup_word, text.split())):
            return None
        decoder.set_align_text(text)
        decoder.start_utt()
        decoder.process_raw((samples * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        spoken = [segment for segment in decoder.seg() or () if segment.word[0] not in "<[("]
        words = [Word(s.word, s.start_frame / 100, (s.end_frame + 1) / 100) for s in spoken]
        return words if len(words) == len(text.split()) else None

    return align


def spans(words: Sequence[Word]) -> np.ndarray:
    return np.array([(word.start, word.end) for word in words])


def mean_errors(found: Sequence[Word], true: Sequence[Word]) -> list[str]:
    errors = 1000 * (spans(found) - spans(true))
    return [f"{np.abs(errors).mean():.1f}", f"{np.abs(np.diff(errors)).mean():.1f}"]


def stretched_takes(utterances: Sequence[Utterance]) -> list[tuple[list[Samples], str, int]]:
    """Each utterance through the vocoder twice: as it is, and with one word stretched."""
    random, takes = np.random.default_rng(0), []
    for utterance in utterances:
        place = int(random.choice(np.flatnonzero(np.diff(spans(utterance.words)) >= SHORTEST_STRETCHED)))
        vocoder, word = Vocoder(utterance.samples), utterance.words[place]
        plain, longer = Changes.none(len(vocoder.times)), Changes.none(len(vocoder.times))
        longer.log_stretch[(word.start <= vocoder.times) & (vocoder.times < word.end)] = np.log(STRETCH)
        takes.append(([vocoder.render(plain), vocoder.render(longer)], utterance.text, place))
    return takes


def measured_stretch(method: Method, takes: Sequence[tuple[list[Samples], str, int]]) -> str:
    ratios = []
    for versions, text, place in takes:
        plain, longer = (method(samples, text) for samples in versions)
        if plain and longer:
            ratios.append((longer[place].end - longer[place].start) / (plain[place].end - plain[place].start))
    return "{:.2f} [{:.2f}, {:.2f}]".format(*np.percentile(ratios, [50, 25, 75]))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("timit", type=Path, help="a folder of speakers' folders, with audio and .wrd files")
    utterances = read_timit(parser.parse_args().timit)
    if not utterances:
        parser.error("that folder has no speaker/*.wrd files")
    methods = {"pocketsphinx": pocketsphinx_method(), **our_methods()}
    aligned, seconds = {}, {}
    for name, method in methods.items():
        started = time.perf_counter()
        aligned[name] = [method(utterance.samples, utterance.text) for utterance in utterances]
        seconds[name] = time.perf_counter() - started

    # Every method is scored on the same words: those of the utterances that all could align.
    common = [i for i in range(len(utterances)) if all(found[i] for found in aligned.values())]
    subsets = (common, [i for i in common if utterances[i].held_out])
    takes = stretched_takes([utterances[i] for i in common])
    rows = []
    for name, found in aligned.items():
        row = [name, "real"]
        for subset in subsets:
            true = [word for i in subset for word in utterances[i].words]
            row += mean_errors([word for i in subset for word in found[i] or ()], true)
        rows.append(
            [*row, measured_stretch(methods[name], takes), f"{seconds[name] / seconds['pocketsphinx']:.1f}"]
        )
    words = sum(len(utterances[i].words) for i in common)
    print(f"{len(common)} of {len(utterances)} utterances, {words} words\n")
    headers = ["Aligner", "Data", "Boundary", "Duration", "Held-out boundary", "Held-out duration"]
    print(table(rows, [*headers, f"A stretch of {STRETCH} (simulated)", "Time"], text_columns=2))


if __name__ == "__main__":
    main()
