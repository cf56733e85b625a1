"""Time the scoring and bootstrap of two systems beside kaldialign's, with as many resamples of turns."""

import math
import time
from pathlib import Path
from random import Random

import kaldialign
import numpy as np

from voicefix.corpus.first_pass import read_decoded_turns
from voicefix.corpus.kaldi import read_text
from voicefix.scoring.bootstrap import RESAMPLES
from voicefix.scoring.comparison import compare
from voicefix.scoring.wer import word_errors

TURNS = 100_000


def scoring_seconds(data: Path, exp: Path) -> tuple[float, float]:
    """For the peer and for voicefix. The systems are the first pass and `final`, on turns drawn from test."""
    turns = Random(0).choices(read_decoded_turns(data, exp / "decode", "test"), k=TURNS)
    rescored = read_text(exp / "rescore/final/test/text")
    references = [turn.reference or "" for turn in turns]
    texts = {"first": [turn.best for turn in turns], "final": [rescored[turn.id] for turn in turns]}

    started = time.perf_counter()
    words = ([text.split() for text in own] for own in (references, *texts.values()))
    theirs = kaldialign.bootstrap_wer_ci(*words, replications=RESAMPLES)
    between = time.perf_counter()
    errors = {
        name: np.array([*map(word_errors, references, own, strict=True)]) for name, own in texts.items()
    }
    count = sum(len(text.split()) for text in references)
    ours = compare(errors, {"final": "first"}, count, np.arange(TURNS), seed=0)
    ended = time.perf_counter()
    assert math.isclose(ours["systems"]["final"]["wer"], 100 * theirs["system2"]["wer"], abs_tol=0.05)
    return between - started, ended - between
