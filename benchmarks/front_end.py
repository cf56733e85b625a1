"""Time stages 1 to 3 beside the plain loop in plain_front_end.py, with the same model on the same corpus."""

import sys
from pathlib import Path

from cost import measure

from voicefix.asr.defaults import SMALL_MODEL
from voicefix.asr.model import fetch_model
from voicefix.corpus.kaldi import read_text
from voicefix.corpus.manifests import read_turns
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import SPLITS
from voicefix.recipe.sources import ROOT
from voicefix.scoring.wer import count_errors


def compare_front_ends(corpus: str, corpus_dir: Path, work: Path) -> dict[str, tuple[float, float, float]]:
    """For the peer and then voicefix: WER, seconds and peak GB."""
    fetch_model(SMALL_MODEL)  # made once, like a download, and so not timed
    data, exp, peer = work / "data" / corpus, work / "exp" / corpus, work / "peer"
    recipe: list[str | Path] = [ROOT / "run.sh", "--corpus", corpus, "--corpus-dir", corpus_dir]
    recipe += ["--work-dir", work, "--asr", SMALL_MODEL]
    measure([*recipe, "--stop-stage", "0"])
    ours = measure([*recipe, "--stage", "1", "--stop-stage", "3"])
    theirs = measure([sys.executable, ROOT / "benchmarks/plain_front_end.py", data, peer])
    references = {t.id: t.reference or "" for split in SPLITS for t in read_turns(data / split)}

    def wer(files: list[Path]) -> float:
        texts = {key: normalise(text) for file in files for key, text in read_text(file).items()}
        counts = count_errors(references, texts)
        return 100 * counts.errors / counts.words

    decoded = [exp / "decode" / split / "text" for split in SPLITS]
    return {"plain loop": (wer([peer / "text"]), *theirs), "voicefix": (wer(decoded), *ours)}
