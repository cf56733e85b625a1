"""The noisy channel: how likely the recogniser is to give this list, if a candidate was said."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from voicefix.files import read_json, write_json
from voicefix.guess.evidence import EVIDENCE, weigh
from voicefix.guess.lists import list_posteriors, word_chances
from voicefix.rescore.lessons import Lessons
from voicefix.rescore.sheet import FeatureGroup, Features, Models, Sheet, against_first

PRIOR_TURNS = 2.0  # each word's counts start from this many turns of an average word
RAREST = 0.1  # in turns: a rarer confusion is forgotten
NOTHING = ""  # what a word is put down to when no said word went missing
AS_THEY_ARE = (
    "learned_edits",
    "unlearned_edits",
    "least_likely_word",
    "transcript_odds",
    "fewest_phone_edits",
)
AGAINST_FIRST = (
    *("lm", "word_odds", "word_agreement", "transcript_odds", "length_gap"),
    *("mean_letter_edits", "mean_phone_edits", "weighted_distance"),
)


class Channel(FeatureGroup):
    """Each said word is heard or missed. Each heard word that was not said comes from a missed one."""

    system = "channel"
    title = "+ noisy channel"

    @classmethod
    def learn(cls, lessons: Lessons, folder: Path) -> None:
        said: Counter[str] = Counter()
        missed: defaultdict[str, float] = defaultdict(float)
        heard_for: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for turn in lessons.heard:
            chances = word_chances(list_posteriors(turn, lessons.scale))
            words = dict.fromkeys((turn.reference or "").split())
            said.update([NOTHING, *words])
            misses = {word: 1 - chances.get(word, 0.0) ** 0.5 for word in words}
            for word, miss in misses.items():
                missed[word] += miss
            blames = {NOTHING: 0.3} | {word: miss for word, miss in misses.items() if miss > 0.05}
            total = sum(blames.values())
            for wrong in chances.keys() - words:
                for word, blame in blames.items():
                    heard_for[word][wrong] += chances[wrong] ** 0.5 * blame / total
        missed[NOTHING] = said[NOTHING]
        words_table = {
            word: [
                count,
                round(missed[word], 2),
                {w: round(c, 2) for w, c in sorted(heard_for[word].items()) if c >= RAREST},
            ]
            for word, count in said.items()
        }
        write_json(folder / "channel.json", words_table)

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._words: dict[str, tuple[int, float, dict[str, float]]] = read_json(
            models.folder / "channel.json"
        )
        rates = [missed / said for word, (said, missed, _) in self._words.items() if word != NOTHING]
        self._usual_miss = (sum(rates) + 0.5) / (len(rates) + 1)
        self._wrong: Counter[str] = Counter()
        for _, _, heard in self._words.values():
            self._wrong.update(heard)
        self._all_missed = sum(missed for _, missed, _ in self._words.values()) + 1

    def __call__(self, sheet: Sheet) -> Features:
        table = weigh(sheet.texts, sheet.posteriors, sheet.expected, self.models.knowledge)
        evidence = dict(zip(EVIDENCE, table.T, strict=True))
        missing, spurious = self._log_probabilities(sheet)
        scores = {"missing": missing, "spurious": spurious, "list": missing + spurious}
        scores["with_lm"] = scores["list"] + evidence["lm"] / 2
        scores |= {name: evidence[name] for name in AGAINST_FIRST}
        return {name: evidence[name] for name in AS_THEY_ARE} | against_first(scores)

    def _log_probabilities(self, sheet: Sheet) -> tuple[np.ndarray, np.ndarray]:
        """Of the candidate's words being heard or missed as they were, and of the list's other words."""
        holds = sheet.counts > 0  # (candidates, words)
        known = [self._words.get(word, (0, 0.0, {})) for word in (*sheet.vocabulary, NOTHING)]
        said, missed = np.array([own[:2] for own in known]).T
        miss_rates = ((missed + PRIOR_TURNS * self._usual_miss) / (said + PRIOR_TURNS))[:-1]
        heard = np.sqrt([min(sheet.chances.get(word, 0.0), 1.0) for word in sheet.vocabulary])
        missing = holds @ (heard * np.log1p(-miss_rates) + (1 - heard) * np.log(miss_rates))

        listed = [sheet.vocabulary[word] for word in sheet.chances]
        counts = np.array([[own[2].get(word, 0.0) for word in sheet.chances] for own in known])
        usual = np.array([self._wrong[word] + RAREST for word in sheet.chances]) / self._all_missed
        confusions = (counts + PRIOR_TURNS * usual) / (missed[:, None] + PRIOR_TURNS)  # (words + 1, listed)
        rates = (holds * (1 - heard)) @ confusions[:-1] + confusions[-1]  # (candidates, listed)
        return missing, (~holds[:, listed] * np.log(rates)) @ heard[listed]
