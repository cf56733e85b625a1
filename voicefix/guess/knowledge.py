"""What train teaches about a corpus's language and its recogniser's errors, kept in one folder."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from pydantic import Field, NonNegativeInt

from voicefix.corpus.turn import Turn
from voicefix.files import read_versioned, write_json
from voicefix.guess.expectation import ExpectationModel, learn_expectation
from voicefix.guess.lists import list_posteriors
from voicefix.lm.estimate import write_arpa
from voicefix.lm.model import LanguageModel
from voicefix.phonetics.confusions import PhoneConfusions, sound_of
from voicefix.phonetics.search import SoundIndex
from voicefix.scoring.differences import differences
from voicefix.training.config import Config

FORMAT = 1
LONGEST_EDIT = 5  # heard words
EDITS_A_PHRASE = 6
RAREST_EDIT = 0.1  # in turns, each of which shares its weight among its list


class Sizes(Config):
    """How much of train's language is kept."""

    lm_order: int = Field(default=3, ge=2, le=6)
    transcripts: NonNegativeInt = 4000
    words: NonNegativeInt = 12000
    word_pairs: NonNegativeInt = 3000


class Knowledge:
    def __init__(self, folder: Path) -> None:
        tables = read_versioned(folder / "knowledge.json", FORMAT)
        self.scale: float = tables["scale"]
        self.edits: dict[str, dict[str, float]] = tables["edits"]  # heard: {said: log probability}
        self.transcript_counts: dict[str, int] = tables["transcript_counts"]
        self.word_counts: dict[str, int] = tables["word_counts"]
        self.transcripts = SoundIndex(tables["transcript_sounds"])
        self.lexicon = SoundIndex(tables["lexicon_sounds"])  # frequent words, and pairs of them
        self.spellings: list[str] = list(tables["lexicon_sounds"])
        self.lm = LanguageModel(folder / "lm.arpa")
        self.confusions = PhoneConfusions.read(folder / "confusions.json")
        self.expectation = ExpectationModel(folder, self.scale)


def learn_knowledge(
    turns: Sequence[Turn], texts: Sequence[str], scale: float, sizes: Sizes, folder: Path
) -> None:
    """`turns` have references and teach the recogniser's errors. `texts` teach the language."""
    transcripts = {text: count for text, count in Counter(texts).most_common(sizes.transcripts) if count > 1}
    words = Counter(word for text in texts for word in text.split())
    pairs = Counter(" ".join(pair) for text in texts for pair in pairwise(text.split()))
    lexicon = [entry for entry, _ in (*words.most_common(sizes.words), *pairs.most_common(sizes.word_pairs))]
    tables = {
        "format": FORMAT,
        "scale": scale,
        "edits": learn_edits(turns, scale),
        "transcript_counts": transcripts,
        "word_counts": words,
        "transcript_sounds": {text: sound_of(text) for text in transcripts},
        "lexicon_sounds": {entry: sound_of(entry) for entry in lexicon},
    }
    write_json(folder / "knowledge.json", tables)
    write_arpa(folder / "lm.arpa", texts, sizes.lm_order)
    PhoneConfusions.learn((t.reference or "", t.best) for t in turns).write(folder / "confusions.json")
    learn_expectation(turns, scale, folder)


def learn_edits(turns: Sequence[Turn], scale: float) -> dict[str, dict[str, float]]:
    """For each phrase that was heard wrongly, what was said there, with its log probability."""
    counts: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    lists = [list_posteriors(turn, scale) for turn in turns]
    for turn, posteriors in zip(turns, lists, strict=True):
        for text, probability in posteriors.items():
            for heard, said in phrase_edits(text.split(), (turn.reference or "").split()):
                counts[heard][said] += probability
    chances = dict.fromkeys(counts, 1.0)
    for posteriors in lists:
        for text, probability in posteriors.items():
            for phrase, _, _ in phrases(text.split()):
                if phrase in chances:
                    chances[phrase] += probability
    edits = {
        heard: {
            said: round(math.log(count / chances[heard]), 3)
            for said, count in sorted(own.items(), key=lambda item: -item[1])[:EDITS_A_PHRASE]
            if count >= RAREST_EDIT
        }
        for heard, own in counts.items()
        if heard.count(" ") < LONGEST_EDIT
    }
    return {heard: own for heard, own in edits.items() if own}


def phrase_edits(heard: Sequence[str], said: Sequence[str]) -> Iterator[tuple[str, str]]:
    for start, end, said_start, said_end in differences(heard, said):
        # Words that were not heard at all are tied to a neighbour.
        before, after = (0, 0) if end > start else (0, 1) if start == 0 else (1, 0)
        yield (
            " ".join(heard[start - before : end + after]),
            " ".join(said[said_start - before : said_end + after]),
        )


def phrases(words: Sequence[str], longest: int = LONGEST_EDIT) -> Iterator[tuple[str, int, int]]:
    """Each run of words with its start and end. An empty text has the empty phrase."""
    if not words:
        yield "", 0, 0
    for start in range(len(words)):
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            yield " ".join(words[start:end]), start, end
