"""The ways in which a simulated user words a repair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from voicefix.scoring.differences import Difference

OPENERS = ("no", "no", "no i said", "no i said", "i said", "i meant", "no i meant", "sorry i said")
SPELLINGS = ("{word} {letters}", "{letters}", "{word} spelled {letters}", "no it's spelled {letters}")
CONTRASTS = ("{right} not {wrong}",) * 3 + ("i said {right} not {wrong}", "not {wrong} i said {right}")
SPELLED_LETTERS = range(3, 11)


@dataclass(frozen=True)
class Habits:
    """Weights of a user's choices."""

    forms: Mapping[str, int]  # bare, opener, contrast or spelled
    context: Mapping[int, int]  # rightly heard words that are said again beside the misheard ones


PAPER = Habits({"bare": 90, "opener": 10}, {0: 85, 1: 10, 2: 5})  # the repair paper's section 3
VARIED = Habits({"bare": 40, "opener": 28, "contrast": 17, "spelled": 15}, {0: 50, 1: 35, 2: 15})


@dataclass(frozen=True)
class Repair:
    text: str
    form: str  # one of the habits' forms, or dropped if the words were not heard at all
    misheard: tuple[int, ...]  # the words of `text` that carry the fix


def word_repair(
    said: Sequence[str], heard: Sequence[str], error: Difference, habits: Habits, random: Random
) -> Repair:
    """`error` is a difference between `said` and `heard` that holds some of `said`."""
    right, wrong = said[error.start : error.end], heard[error.other_start : error.other_end]
    (form,) = random.choices(list(habits.forms), list(habits.forms.values()))
    if form == "contrast" and wrong:
        wording = random.choice(CONTRASTS)
        text = wording.format(right=" ".join(right), wrong=" ".join(wrong))
        start = len(wording.partition("{right}")[0].format(wrong=" ".join(wrong)).split())
        return Repair(text, form, tuple(range(start, start + len(right))))
    word = max(right, key=len)
    if form == "spelled" and wrong and word.isalpha() and len(word) in SPELLED_LETTERS:
        return Repair(random.choice(SPELLINGS).format(word=word, letters=" ".join(word)), form, ())

    (context,) = random.choices(list(habits.context), list(habits.context.values()))
    before, after = (context, context) if habits is PAPER else random.choice([(context, 0), (context,) * 2])
    start = max(0, error.start - before)
    opener = random.choice(OPENERS).split() if form == "opener" else []
    places = tuple(len(opener) + place - start for place in range(error.start, error.end))
    form = "dropped" if not wrong else "opener" if opener else "bare"
    return Repair(" ".join([*opener, *said[start : error.end + after]]), form, places)
