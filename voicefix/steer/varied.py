"""Training pairs for `final`: the six kinds and more, worded as people speak and as recognisers hear them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from voicefix.steer.pairs import Pair
from voicefix.steer.requests import Stock
from voicefix.steer.simulate import PairMaker, Replies

# Half are steers. Repeats and repairs are negatives, since another stage deals with them.
FORMS = {
    **{"extension": 24, "cutoff": 20, "cut_anywhere": 6},
    **{"new": 6, "abandoned": 12, "fragment": 17, "bare_fragment": 2, "reply": 5, "gave_up": 2},
    **{"repeat": 2, "repair": 4},
}
REPAIR_OPENERS = ("", "", "", "no", "no", "no i said", "i said", "i meant", "no i mean", "sorry", "not")
OPENERS = (
    "uh",
    "um",
    "oh",
    "ah",
    "okay",
    "hey",
    "please",
    "so",
    "now",
    "can you",
    "could you please",
    "also",
)
HESITATIONS = ("uh", "um", "oh", "er")
STEM_SHARE, OTHER_STOCK_SHARE = 0.2, 0.2
OVERLAP_SHARE, OPENER_SHARE, PLEASE_SHARE, NO_APOSTROPHE_SHARE = 0.06, 0.05, 0.03, 0.2


def cut_anywhere(text: str, random: Random) -> Pair | None:
    if len(words := text.split()) < 2:
        return None
    place = random.randrange(1, len(words))
    return Pair(" ".join(words[:place]), " ".join(words[place:]), "cutoff")


class VariedPairs:
    def __init__(
        self,
        stocks: Sequence[tuple[Stock, float]],
        replies: Replies,
        mishear: Callable[[str, Random], str],
        misheard_share: float,
    ) -> None:
        """Each stock has the weight with which it is drawn."""
        self._random, self._mishear, self._misheard_share = Random(), mishear, misheard_share
        self._makers = [PairMaker(stock, replies, self._random, STEM_SHARE) for stock, _ in stocks]
        self._weights = [weight for _, weight in stocks]

    def __call__(self, seed: str) -> Pair:
        self._random.seed(seed)
        while True:
            (maker,) = self._random.choices(self._makers, self._weights)
            (form,) = self._random.choices(list(FORMS), list(FORMS.values()))
            if pair := maker.draw[form]() if form in maker.draw else getattr(self, f"_{form}")(maker):
                return self._reword(pair)

    def _cut_anywhere(self, maker: PairMaker) -> Pair | None:
        return cut_anywhere(self._random.choice(maker.stock.requests).text, self._random)

    def _bare_fragment(self, maker: PairMaker) -> Pair | None:
        """A slot's value, without the words that lead to it."""
        request, first = maker.complete()
        if not (stray := maker.stray(request)):
            return None
        words = stray.request.text.split()[stray.slot.start : stray.slot.end]
        return Pair(first, " ".join(words[self._random.randrange(min(2, len(words))) :]), "fragment")

    def _gave_up(self, maker: PairMaker) -> Pair | None:
        return (cut := self._cut_anywhere(maker)) and Pair(cut.first, maker.short_answer(), "reply")

    def _repeat(self, maker: PairMaker) -> Pair | None:
        if self._random.random() < 0.5:
            return Pair(text := maker.complete()[1], text, "repeat")
        return (steer := maker.extension() or maker.cutoff()) and Pair(steer.first, steer.request, "repeat")

    def _repair(self, maker: PairMaker) -> Pair | None:
        request = self._random.choice(maker.stock.requests)
        if not request.slots:
            return None
        words, (_, start, end) = request.text.split(), self._random.choice(request.slots)
        said, opener = " ".join(words[start:end]), self._random.choice(REPAIR_OPENERS)
        heard = self._mishear(said, self._random) if self._random.random() < 0.5 else said
        return Pair(" ".join([*words[:start], heard, *words[end:]]), f"{opener} {said}".strip(), "repair")

    def _reword(self, pair: Pair) -> Pair:
        random, first, second = self._random, pair.first, pair.second
        if pair.kind in ("new", "abandoned"):
            if random.random() < OTHER_STOCK_SHARE:
                second = random.choice(random.choice(self._makers).stock.requests).text
            if random.random() < OTHER_STOCK_SHARE and (
                cut := self._cut_anywhere(random.choice(self._makers))
            ):
                # Either turn can be cut short, and not only at a slot.
                whole = pair.kind == "new" and " " in cut.first
                first, second = (first, cut.first) if whole else (cut.first, second)
        if pair.label and " " in first and random.random() < OVERLAP_SHARE:
            second = " ".join([*first.split()[1:][-random.choice((1, 1, 2)) :], second])
        if random.random() < OPENER_SHARE:
            first = f"{random.choice(OPENERS)} {first}"
        if random.random() < OPENER_SHARE:
            second = (
                f"{random.choice(OPENERS if pair.kind in ('new', 'abandoned') else HESITATIONS)} {second}"
            )
        if random.random() < PLEASE_SHARE:
            second += " please"
        if random.random() < NO_APOSTROPHE_SHARE:
            first, second = first.replace("'", ""), second.replace("'", "")
        if random.random() < self._misheard_share:
            first, second = (self._misheard(text) for text in (first, second))
        return replace(pair, first=first, second=second)

    def _misheard(self, text: str) -> str:
        """About one error in five words."""
        for _ in range(sum(self._random.random() < 0.2 for _ in text.split())):
            text = self._mishear(text, self._random) or text
        return text
