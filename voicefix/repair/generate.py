"""Generate pairs from single turns and written requests: repairs, and what only looks like one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.repair.pairs import RepairPair
from voicefix.scoring.differences import differences
from voicefix.simulate.mishearing import Mishearer
from voicefix.simulate.repairs import OPENERS, VARIED, word_repair

# Weights of what follows turn 1. After the first two, each needs no rewrite: the same request with another
# word in it, the same words again, another request, the rest of this one, a part of another, a short answer.
FOLLOW_UPS = {
    **{"repeat": 10, "repair": 32},
    **{"similar": 22, "echo": 8, "new": 10, "steer": 7, "fragment": 7, "reply": 4},
}
REPLIES = (
    *(
        "yes",
        "no",
        "okay",
        "thanks",
        "thank you",
        "no thanks",
        "no thank you",
        "stop",
        "cancel",
        "never mind",
    ),
    *("yes please", "not now", "next", "go back", "that's all", "no that's fine", "no not yet", "good bye"),
)
DECODED_SHARE = 0.25  # of the first turns, which are really decoded if train has such
EXCERPT_SHARE = 0.2  # of the written first turns, cut to a few words as terse commands are
FIRST_MISHEARD_SHARE = 0.25  # before a follow-up that is no repair
SECOND_MISHEARD_SHARE = 0.1
OTHER_WORD_SHARE = 0.25  # of the repairs with a cue, where the error is no sound-alike
OPENER_SHARE = 0.2  # of the whole repeats
RARE_SWAP_SHARE = 0.2  # of the swapped words, drawn without regard to their neighbours


class PairGenerator:
    def __init__(self, turns: Sequence[Turn], written: Sequence[str], mishear: Mishearer, random: Random):
        """At least one of `turns` and `written` has words. A pair takes both its turns from them."""
        self._turns = [turn for turn in turns if turn.reference]
        self._misheard_turns = [turn for turn in self._turns if turn.best != turn.reference]
        self._texts = [*(turn.reference or "" for turn in self._turns), *filter(None, written)]
        self._mishear, self._random = mishear, random
        self._between = defaultdict(list)  # the words seen between two others
        for text in self._texts:
            padded = ["", *text.split(), ""]
            for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
                self._between[before, after].append(word)
        self._vocabulary = sorted({word for words in self._between.values() for word in words})

    def draw(self, name: str, typed_only: bool = False) -> RepairPair:
        (follow_up,) = self._random.choices(list(FOLLOW_UPS), list(FOLLOW_UPS.values()))
        is_repair = follow_up in ("repeat", "repair")
        decoded = self._misheard_turns if is_repair else self._turns
        if decoded and follow_up not in ("steer", "echo") and not typed_only and self._chance(DECODED_SHARE):
            return self.follow(self._random.choice(decoded), name, follow_up)
        said, rest = self._draw_text(), ""
        if follow_up == "steer" and " " in said:
            words = said.split()
            cut = max(1, len(words) - self._random.randint(1, 3))
            said, rest = " ".join(words[:cut]), " ".join(words[cut:])
        misheard = is_repair or (follow_up != "echo" and self._chance(FIRST_MISHEARD_SHARE))
        first = _typed(self._mishear(said, self._random) if misheard else said, said)
        return self._pair(name, first, rest, "steer") if rest else self.follow(first, name, follow_up, True)

    def follow(self, first: Turn, name: str, follow_up: str, may_change: bool = False) -> RepairPair:
        """`follow_up` is one of FOLLOW_UPS. With `may_change`, turn 1 may be given another error."""
        said = first.reference or ""
        if follow_up in ("repeat", "repair"):
            return self._repair(first, name, follow_up == "repeat", may_change)
        if follow_up == "similar" and (similar := self._swap_word(said)) != said:
            return self._pair(name, first, similar, "similar")
        if follow_up == "echo":
            return self._pair(name, first, said if self._chance(0.7) else self._excerpt(said), "echo")
        if follow_up == "reply":
            return self._pair(name, first, self._random.choice(REPLIES), "reply")
        other = self._random.choice(self._texts)
        if follow_up == "fragment":
            return self._pair(name, first, self._excerpt(other, shortest=1), "fragment")
        return self._pair(name, first, other, "repeat" if other == said else "new")

    def _repair(self, first: Turn, name: str, whole: bool, may_change: bool) -> RepairPair:
        said = (first.reference or "").split()
        other = _typed(self._swap_word(" ".join(said)), " ".join(said))
        for turn in [other, first] if may_change and self._chance(OTHER_WORD_SHARE) else [first]:
            heard = turn.best.split()
            errors = [error for error in differences(said, heard) if error.end > error.start]
            if whole or not errors:
                opener = [self._random.choice(OPENERS)] if self._chance(OPENER_SHARE) else []
                text, form, cued = " ".join([*opener, *said]), "repeat", bool(opener)
            else:
                repair = word_repair(said, heard, self._random.choice(errors), VARIED, self._random)
                text, form, cued = repair.text, repair.form, repair.form in ("opener", "contrast")
            if cued:  # without a cue, another word would make it a new request
                break
        return self._pair(name, turn, text, form, is_repair=True)

    def _pair(self, name: str, first: Turn, said: str, form: str, is_repair: bool = False) -> RepairPair:
        garbled = self._chance(0.5 if form == "echo" else SECOND_MISHEARD_SHARE)
        second = _typed(self._mishear(said, self._random) if garbled else said, said)
        is_repair = is_repair or form == "repeat"
        correction = is_repair and first.best != first.reference
        dialog = first.dialog or name  # pairs from one decoded turn share its errors
        first = replace(first, id=f"{name}-1", dialog=dialog, effort=None, stress=None)
        form = "echo" if is_repair and not correction else form
        return RepairPair(
            first, replace(second, id=f"{name}-2", dialog=dialog), correction, form, generated=True
        )

    def _draw_text(self) -> str:
        text = min(self._random.choices(self._texts, k=2), key=len)
        return self._excerpt(text) if self._chance(EXCERPT_SHARE) else text

    def _excerpt(self, text: str, shortest: int = 2) -> str:
        words = text.split()
        length = min(len(words), self._random.randint(shortest, shortest + 2))
        start = self._random.randint(0, len(words) - length)
        return " ".join(words[start : start + length])

    def _swap_word(self, text: str) -> str:
        """Another word that fits between the same two; the text itself if none is found."""
        padded = ["", *text.split(), ""]
        for _ in range(10):
            place = self._random.randrange(1, len(padded) - 1)
            fitting = self._between.get((padded[place - 1], padded[place + 1]))
            word = self._random.choice(
                fitting if fitting and not self._chance(RARE_SWAP_SHARE) else self._vocabulary
            )
            if not word.startswith(padded[place][:4]) and not padded[place].startswith(word[:4]):
                return " ".join([*padded[1:place], word, *padded[place + 1 : -1]])
        return text

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _typed(heard: str, said: str) -> Turn:
    return Turn("", "", nbest=(Hypothesis(heard),), reference=said)
