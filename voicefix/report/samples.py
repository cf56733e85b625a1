"""A few pairs of test to listen to and look at."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from voicefix.corpus.audio import SAMPLE_RATE, load_samples
from voicefix.corpus.turn import Turn
from voicefix.files import read_jsonl
from voicefix.hyperarticulation.compare import Recording, Verdict, have_words_in_common
from voicefix.hyperarticulation.features import Take
from voicefix.prosody.extract import read_word_tables
from voicefix.report.spectrograms import draw

PAIRS_SHOWN = 4


def write_samples(
    turns: Sequence[Turn], detections: Path, prosody: Path, output: Path
) -> Iterator[dict[str, Any]]:
    """Pairs that share words, spread from the detector's highest score to its lowest."""
    by_id = {turn.id: turn for turn in turns}
    takes = {name: Take(words, table) for name, words, table in read_word_tables(prosody / "test")}
    texts = {name: " ".join(word.text for word in take.words) for name, take in takes.items()}
    scored = [
        own for own in read_jsonl(detections / "final" / "test" / "pairs.jsonl") if own["score"] is not None
    ]
    pairs = [own for own in scored if own["selected"]] or [
        own for own in scored if have_words_in_common(texts[own["first"]], texts[own["second"]])
    ]
    pairs.sort(key=lambda own: -own["score"])
    for place in np.linspace(0, len(pairs) - 1, min(PAIRS_SHOWN, len(pairs))).round().astype(int):
        pair, recordings, shown = pairs[place], [], []
        for role in ("first", "second"):
            turn = by_id[pair[role]]
            assert turn.audio
            recordings.append(Recording(Path(turn.id), load_samples(turn.audio), takes[turn.id]))
            soundfile.write(
                output / f"pair{place}_{role}.flac", recordings[-1].samples.clip(-1, 1), SAMPLE_RATE
            )
            shown.append({"id": turn.id, "text": texts[turn.id], "sound": f"pair{place}_{role}.flac"})
        draw(Verdict(recordings[0], recordings[1], pair["score"], [])).savefig(
            output / f"pair{place}.jpg", dpi=90
        )
        yield {"picture": f"pair{place}.jpg", "takes": shown}
