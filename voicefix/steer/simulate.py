"""Pairs from written requests: a simulated log goes through the miner, and hard negatives are added."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from voicefix.corpus.folds import stable_order
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import Turn
from voicefix.steer.mining import mine
from voicefix.steer.pairs import KINDS, STEERS, Pair
from voicefix.steer.requests import Extension, Request, Stock
from voicefix.training.config import Config

TRIES = 20  # for a draw that can fail
SPLIT_OF_REPLY = ("train",) * 4 + ("dev", "test")
Replies = Sequence[Sequence[str]]  # groups that are drawn from equally often


class ReplyLists(Config):
    common: str
    rare: str


def read_replies(path: Path, split: str) -> Replies:
    lists = ReplyLists.read(path)
    common, rare = ({*filter(None, map(normalise, own.split(",")))} for own in (lists.common, lists.rare))
    ordered = enumerate(stable_order(rare - common))
    own = [reply for index, reply in ordered if SPLIT_OF_REPLY[index % len(SPLIT_OF_REPLY)] == split]
    return [group for group in (sorted(common), own) if group]


class PairMaker:
    """A method for each kind. It gives None if this draw failed, or the requests cannot give that kind."""

    def __init__(self, stock: Stock, replies: Replies, random: Random, stem_share: float = 0) -> None:
        """A negative's turn 1 is a whole request or, in `stem_share` of them, the stem of an extension."""
        self.stock, self._replies, self._random, self._stem_share = stock, replies, random, stem_share
        self.draw: dict[str, Callable[[], Pair | None]] = {kind: getattr(self, kind) for kind in KINDS}

    def extension(self) -> Pair | None:
        if not self.stock.extensions:
            return None
        request, stem, addition, _ = self._random.choice(self.stock.extensions)
        return _from_log(request, stem, f"{stem} {addition}", "extension")

    def cutoff(self) -> Pair | None:
        return (cut := self.cut_short()) and _from_log(*cut, cut[0].text, "cutoff")

    def new(self) -> Pair | None:
        request, first = self.complete()
        return _from_log(request, first, self._other(request), "new")

    def abandoned(self) -> Pair | None:
        if not (cut := self.cut_short()) or (second := self._other(cut[0])).startswith(cut[1]):
            return None
        return _pair(*cut, second, "abandoned")

    def fragment(self) -> Pair | None:
        request, first = self.complete()
        return (stray := self.stray(request)) and _pair(request, first, stray.addition, "fragment")

    def reply(self) -> Pair | None:
        return _pair(*self.complete(), self.short_answer(), "reply") if self._replies else None

    def complete(self) -> tuple[Request, str]:
        if self.stock.extensions and self._random.random() < self._stem_share:
            return self._random.choice(self.stock.extensions)[:2]
        request = self._random.choice(self.stock.requests)
        return request, request.text

    def cut_short(self) -> tuple[Request, str] | None:
        if not self.stock.cuts:
            return None
        request, places = self._random.choice(self.stock.cuts)
        return request, " ".join(request.text.split()[: self._random.choice(places)])

    def stray(self, request: Request) -> Extension | None:
        """Another request's extension, by a slot that this one's intent never takes."""
        draws = (self._random.choice(self.stock.extensions) for _ in range(TRIES) if self.stock.extensions)
        return next((own for own in draws if not self.stock.takes(request.intent, own.slot.label)), None)

    def short_answer(self) -> str:
        return self._random.choice(self._random.choice(self._replies))

    def _other(self, request: Request) -> str:
        """Half are of the same domain."""
        same = self._random.random() < 0.5 or len(self.stock.by_domain) == 1
        while True:
            other = self._random.choice(self.stock.by_domain[request.domain] if same else self.stock.requests)
            if same or other.domain != request.domain:
                return other.text


def simulate_pairs(maker: PairMaker, count: int) -> list[Pair]:
    """No pair twice, as many steers as negatives, and the kinds of each class in equal shares."""
    by_label: list[list[Pair]] = [[], []]
    for kind in KINDS:
        wanted = count // 4 if kind in STEERS else count // 8
        found: dict[tuple[str, str], Pair] = {}
        for _ in range(TRIES * wanted):
            if pair := maker.draw[kind]():
                found.setdefault((pair.first, pair.second), pair)
            if len(found) == wanted:
                break
        by_label[kind in STEERS] += found.values()
    size, random = min(map(len, by_label)), Random(count)
    return [pair for own in reversed(by_label) for pair in random.sample(own, size)]


def _from_log(request: Request, first: str, second: str, kind: str) -> Pair | None:
    """Two turns of a simulated log, which the miner labels and cuts as it would a real log's."""
    turns = [Turn(str(place), request.text, reference=text) for place, text in enumerate((first, second))]
    (pair,) = mine(turns, reiteration_seconds=0)
    # By chance, another request can start with all of turn 1, or be the same one.
    fits = pair.label == (kind in STEERS) and first != second
    return replace(pair, kind=kind, domain=request.domain) if fits else None


def _pair(request: Request, first: str, second: str, kind: str) -> Pair:
    return Pair(first, second, kind, request.text, request.domain)
