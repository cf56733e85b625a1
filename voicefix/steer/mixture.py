"""What `final` learns from: the corpus's log, its written requests, and other assistants' requests."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated

from pydantic import Field

from voicefix.corpus.turn import Turn
from voicefix.corpus.written import read_written
from voicefix.files import read_json
from voicefix.phonetics.confusions import PhoneConfusions
from voicefix.simulate.mishearing import Mishearer, dictionary_sample
from voicefix.steer.balance import by_class
from voicefix.steer.grammar import Grammar
from voicefix.steer.pairs import DIALOGS, RECOGNISED, Pair, read_set
from voicefix.steer.requests import Stock, from_written
from voicefix.steer.simulate import read_replies
from voicefix.steer.varied import VariedPairs, cut_anywhere
from voicefix.training.config import Config

GRAMMAR_REQUESTS = 60000
Share = Annotated[float, Field(ge=0, le=1)]


class Shares(Config):
    log: Share
    recognised: Share
    cut_turns: Share
    grammar: Share
    misheard: Share


@dataclass(frozen=True)
class Material:
    pairs: Path  # from make_steer_pairs.py
    turns: list[Turn]  # train's, decoded
    requests: Path  # the grammar's folder
    replies: Path


class Mixture:
    def __init__(self, material: Material, shares: Shares, seed: int) -> None:
        about = read_json(material.pairs / "about.json")
        name = (DIALOGS if about["written"] else "") + "train"
        # Pairs with a domain were made from another corpus's written requests, which are drawn from below.
        said = [pair for pair in read_set(material.pairs, name) if not pair.domain]
        self._said, self._heard = (
            by_class(said),
            by_class(read_set(material.pairs, name + RECOGNISED) or said),
        )
        written = [*map(from_written, read_written(material.pairs / "train"))]
        self.size = len(said) + len(written)
        self._log_share = min(shares.log, len(said) / self.size) if self._said[0] else 0
        self._shares, self._seed = shares, seed

        grammar, random = Grammar(material.requests, dictionary_sample()), Random(seed)
        drawn = (grammar.draw(random) for _ in range(GRAMMAR_REQUESTS))
        other = [request for request in drawn if request.domain not in about["held_out_domains"]]
        stocks = (
            [(Stock(written), 1 - shares.grammar), (Stock(other), shares.grammar)]
            if written
            else [(Stock(other), 1)]
        )
        turns = [turn for turn in material.turns if turn.reference is not None]
        confusions = PhoneConfusions.learn((turn.reference or "", turn.best) for turn in turns)
        mishear = Mishearer(turns, [request.text for request in (*written, *other)], confusions)
        self._varied = VariedPairs(stocks, read_replies(material.replies, "train"), mishear, shares.misheard)

    def __call__(self, number: int) -> Pair:
        """The same pair for the same number."""
        random = Random(f"{self._seed} {number}")
        if random.random() >= self._log_share:
            return self._varied(f"varied {self._seed} {number}")
        others, steers = self._heard if random.random() < self._shares.recognised else self._said
        if number % 2:
            return random.choice(others)
        # A log has few reiterations, but any of its turns could have been said in two parts.
        if steers and random.random() >= self._shares.cut_turns:
            return random.choice(steers)
        cuts = (cut_anywhere(random.choice(others).second, random) for _ in range(10))
        return next(filter(None, cuts), None) or self._varied(f"varied {self._seed} {number}")
