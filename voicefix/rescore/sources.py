"""The sources of new candidates. Each also tells the ranker which candidates it proposed."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest

import numpy as np
from rapidfuzz.distance import Levenshtein

from voicefix.guess.edits import ScoredEdits, list_edits
from voicefix.guess.proposals import known_texts
from voicefix.guess.splices import Reading, splices
from voicefix.phonetics.confusions import sound_of
from voicefix.rescore.names import Names
from voicefix.rescore.neural import standing
from voicefix.rescore.sheet import FeatureGroup, Features, Models, Sheet, against_first

EDITED, WITH_NAMES, FROM_EARLIER_LISTS, SPLICED = 10, 4, 3, 4  # the most candidates
LONGEST_SPLICED = 30  # words; all spans of a turn are compared
FARTHEST = 0.7  # the share of its phones in which a candidate from an earlier turn may differ from the 1-best


class Source(FeatureGroup):
    def __call__(self, sheet: Sheet) -> Features:
        ranks = {text: rank for rank, text in enumerate(sheet.proposals[self.system])}
        own = {"rank": [ranks.get(text, 99) for text in sheet.texts]}
        return {**own, **(standing(sheet, self.system) if "neural" in sheet.sizes else {})}

    def _edited(self, sheet: Sheet, edits: ScoredEdits) -> list[str]:
        """The best texts from these edits, together with those of the sources before."""
        sheet.edits += edits
        return self.models.editor.combine(sheet.turn.best.split(), sheet.edits, EDITED)


class LearnedEdits(Source):
    system = "edits"
    title = "+ candidates: learned phrase edits"

    def propose(self, sheet: Sheet) -> Iterable[str]:
        return self._edited(sheet, self.models.editor.learned_edits(sheet.turn.best.split()))


class SoundAlikes(Source):
    system = "sound_alikes"
    title = "+ candidates: near transcripts and names"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._names = Names(models.folder)

    def propose(self, sheet: Sheet) -> Iterator[str]:
        words = sheet.turn.best.split()
        yield from known_texts(sheet.posteriors, sheet.expected, self.models.knowledge)
        if edits := [*self.models.editor.sound_alikes(words)]:
            yield from self._edited(sheet, iter(edits))
        if self._names:
            mended = sheet.proposals.get(LearnedEdits.system, [])[:1]  # other words may be wrong too
            yield from self._names.put_into([sheet.turn.best, *mended], WITH_NAMES)

    def __call__(self, sheet: Sheet) -> Features:
        if not self._names:
            return super().__call__(sheet)
        known = self.models.knowledge.word_counts
        covered = [*map(self._names.covered, sheet.words)]
        named = [[words[place] for place in own] for words, own in zip(sheet.words, covered, strict=True)]
        strange = [
            sum(word not in known and place not in own for place, word in enumerate(words))
            for words, own in zip(sheet.words, covered, strict=True)
        ]
        counts = {"name_letters": [sum(map(len, own)) for own in named], "strange_words": strange}
        return {**super().__call__(sheet), "name_words": [*map(len, named)], **against_first(counts)}


class Recombinations(Source):
    system = "recombined"
    title = "+ candidates: confusion network"

    def propose(self, sheet: Sheet) -> Iterable[str]:
        return self._edited(sheet, list_edits(sheet.turn.best.split(), sheet.posteriors))


class EarlierTurns(Source):
    system = "earlier_turns"
    title = "+ candidates: earlier lists and splices"
    needs = "previous turn"

    def propose(self, sheet: Sheet) -> Iterator[str]:
        best, (previous, *older) = sheet.turn.best, sheet.query.earlier
        sound = sound_of(best)

        def nearest(texts: Iterable[str], count: int) -> list[str]:
            new = (text for text in dict.fromkeys(texts) if text not in sheet.texts)
            distances = {text: Levenshtein.normalized_distance(sound_of(text), sound) for text in new}
            near = (text for text, distance in distances.items() if distance <= FARTHEST)
            return nsmallest(count, near, key=distances.__getitem__)

        said_before = [*(h.text for h in previous.hypotheses[:3]), *(turn.best for turn in older)]
        yield from nearest(said_before, FROM_EARLIER_LISTS)
        if previous.best and max(best.count(" "), previous.best.count(" ")) < LONGEST_SPLICED:
            lm = self.models.knowledge.lm
            near = nearest(splices([best], [Reading(previous.best)], lm), 3 * SPLICED)
            yield from sorted(near, key=lambda text: -lm.log_probability(text))[:SPLICED]

    def __call__(self, sheet: Sheet) -> Features:
        before = sound_of(sheet.query.earlier[0].best)
        distances = np.array([Levenshtein.distance(sound_of(text), before) for text in sheet.texts])
        return {**super().__call__(sheet), **against_first({"phones_to_previous": distances})}


class Corrections(Source):
    system = "corrector"
    title = "+ candidates: the corrector's own"
    needs = "corrector"

    def propose(self, sheet: Sheet) -> Iterable[str]:
        return sheet.correction.write()
