"""Two-turn dialogs of every relation, from repair's and steering's generators."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from voicefix.corpus.conventions import Conventions
from voicefix.corpus.turn import Hypothesis, Turn
from voicefix.corpus.turn_line import Relation
from voicefix.corpus.written import Written
from voicefix.phonetics.confusions import PhoneConfusions
from voicefix.repair.generate import PairGenerator
from voicefix.repair.pairs import RepairPair, contains
from voicefix.resolve.siblings import Siblings
from voicefix.resolve.truth import Case, Truth
from voicefix.simulate.mishearing import Mishearer, dictionary_sample
from voicefix.steer.grammar import Grammar
from voicefix.steer.pairs import Pair
from voicefix.steer.requests import Stock, from_written
from voicefix.steer.simulate import Replies
from voicefix.steer.varied import VariedPairs

GRAMMAR_REQUESTS = 8000
MISHEARD_SHARE = 0.2  # of steering's pairs
SOURCES = {"steering": 2, "repair": 2, "siblings": 1}  # their weights
UNRELATED = ("similar", "new", "fragment", "reply")


def generate_dialogs(
    count: int,
    turns: Sequence[Turn],
    written: Sequence[Written],
    grammar: Path,
    replies: Replies,
    conventions: Conventions,
    seed: int,
) -> list[list[Case]]:
    """Half are worded from the corpus's `turns` and `written` requests, and half from `grammar`."""
    random = Random(f"resolve {seed}")
    patterns = Grammar(grammar, dictionary_sample())
    other = [patterns.draw(random) for _ in range(GRAMMAR_REQUESTS)]
    own_texts, other_texts = [request.text for request in written], [request.text for request in other]
    confusions = PhoneConfusions.learn((turn.reference or "", turn.best) for turn in turns)
    mishear = Mishearer(turns, [*own_texts, *other_texts], confusions)
    stocks = [Stock(requests) for requests in (other, [*map(from_written, written)]) if requests]
    siblings = [Siblings(stock.requests, mishear, random) for stock in stocks]
    steering = VariedPairs([(stock, 1) for stock in stocks], replies, mishear, MISHEARD_SHARE)
    repairs = (
        PairGenerator(turns, own_texts, mishear, random),
        PairGenerator([], other_texts, mishear, random),
    )

    def case(heard: str, truth: Truth | None) -> Case:
        text = conventions.respell(heard.split())
        if truth and truth.request:
            truth = Truth(truth.relation, conventions.respell(truth.request.split()), truth.form)
        return Case(Turn("", "", nbest=(Hypothesis(text),)), text, truth)

    def draw(number: int) -> tuple[str, str, Truth]:
        (source,) = random.choices([*SOURCES], [*SOURCES.values()])
        if source == "siblings" and (heard := random.choice(siblings).draw()):
            return *heard, Truth("new", None, "sibling")
        if source == "steering":
            return _from_steering(steering(f"resolve {seed} {number}"))
        return _from_repair(random.choice(repairs).draw(str(number), typed_only=True))

    return [[case(first, None), case(second, truth)] for first, second, truth in map(draw, range(count))]


def _from_steering(pair: Pair) -> tuple[str, str, Truth]:
    relations: dict[str, Relation] = {"repeat": "repeat", "repair": "repair"}
    # Its pairs do not keep what was said before they were misheard.
    return (
        pair.first,
        pair.second,
        Truth("steer" if pair.label else relations.get(pair.kind, "new"), None, pair.kind),
    )


def _from_repair(pair: RepairPair) -> tuple[str, str, Truth]:
    meant, said = pair.first.reference or "", pair.second.reference or ""
    if pair.form in UNRELATED:
        truth = Truth("new", said, pair.form)
    elif pair.form == "steer":
        truth = Truth("steer", f"{meant} {said}", pair.form)
    else:
        whole = pair.form in ("repeat", "echo") and contains(said, meant)
        truth = Truth("repeat" if whole else "repair", meant, pair.form)
    return pair.first.best, pair.second.best, truth
