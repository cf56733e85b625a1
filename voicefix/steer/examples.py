"""Make a corpus's sets of pairs, from its dialogs and from its written requests."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from pydantic import NonNegativeFloat, NonNegativeInt

from voicefix.corpus.extra import apart_from
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.corpus.written import Written, write_written
from voicefix.errors import InputError, NotApplicable
from voicefix.files import write_json
from voicefix.steer.mining import mine
from voicefix.steer.pairs import DIALOGS, RECOGNISED, STEMS, Pair, write_sets
from voicefix.steer.requests import Stock, from_written
from voicefix.steer.simulate import PairMaker, read_replies, simulate_pairs
from voicefix.training.config import Config

log = logging.getLogger(__name__)

PAIRS_A_REQUEST = 2


class Sizes(Config):
    train: NonNegativeInt
    dev: NonNegativeInt
    test: NonNegativeInt


class PairsConfig(Config):
    reiteration_seconds: NonNegativeFloat
    written: Sizes


@dataclass(frozen=True)
class Sources:
    turns: Mapping[str, Sequence[Turn]]  # for each split
    written: Mapping[str, Sequence[Written]]
    extra_turns: Sequence[Turn]  # another corpus's train split
    extra_written: Sequence[Written]
    replies: Path


def make_sets(sources: Sources, config: PairsConfig, held_out: Collection[str], output: Path) -> None:
    """With `held_out` domains, train and dev have no request of theirs, and test's turns 1 are all theirs."""
    written = _without_shared(
        {**sources.written, "train": [*sources.written["train"], *sources.extra_written]}
    )
    domains = sorted({request.domain for request in written["test"]})
    if unknown := sorted(set(held_out) - set(domains)):
        known = f"its domains are {', '.join(domains)}" if domains else "it has no written requests"
        raise InputError(f"--held-out-domains: the corpus has no domain '{unknown[0]}'; {known}")
    sets = _simulate(written, sources.replies, config.written, held_out)
    # A dialog's turns have no domain, so they could bring the held-out ones back.
    for name, pairs in ({} if held_out else _mine(sources, config.reiteration_seconds)).items():
        name = DIALOGS + name if domains else name
        sets[name] = [*sets.get(name, []), *pairs]
    if not sets.get("test"):
        raise NotApplicable("test has neither consecutive turns nor written requests with slots")
    in_train = {pair.request for name in ("train", DIALOGS + "train") for pair in sets.get(name, [])}
    sets["test"] = [replace(pair, seen=pair.request in in_train) for pair in sets["test"]]
    write_sets(output, {name: pairs for name, pairs in sets.items() if pairs})
    for split in ("train", "dev"):
        write_written(output / split, [own for own in written[split] if own.domain not in held_out])
    write_json(output / "about.json", {"written": bool(domains), "held_out_domains": sorted(held_out)})
    for split in SPLITS:
        kinds = Counter(pair.kind for pair in sets.get(split, []))
        log.info("%s: %s", split, ", ".join(f"{n} {kind}" for kind, n in kinds.most_common()) or "no pairs")


def _without_shared(written: Mapping[str, Sequence[Written]]) -> dict[str, list[Written]]:
    """Each text once: in test if it is there, else in dev."""
    taken, kept = {""}, {}
    for split in reversed(SPLITS):
        kept[split] = [*{own.text: own for own in written[split] if own.text not in taken}.values()]
        taken.update(request.text for request in kept[split])
    return kept


def _simulate(
    written: Mapping[str, Sequence[Written]], replies: Path, sizes: Sizes, held_out: Collection[str]
) -> dict[str, list[Pair]]:
    requests = {split: [*map(from_written, written[split])] for split in SPLITS}
    whole_train, sets = Stock(requests["train"]), {}
    for split in SPLITS:
        own = [request for request in requests[split] if split == "test" or request.domain not in held_out]
        stock = whole_train if own == whole_train.requests else Stock(own, whole_train)
        count = min(getattr(sizes, split), PAIRS_A_REQUEST * len(own))
        for name, stem_share in {split: 0, **({STEMS: 1} if split == "test" else {})}.items():
            # No seed, so that every run is scored on the same pairs.
            maker = PairMaker(stock, read_replies(replies, split), Random(name), stem_share)
            pairs = simulate_pairs(maker, count // 4 if stem_share else count)
            sets[name] = [p for p in pairs if split != "test" or not held_out or p.domain in held_out]
    return sets


def _mine(sources: Sources, seconds: float) -> dict[str, list[Pair]]:
    extra = apart_from(sources.extra_turns, [*sources.turns["dev"], *sources.turns["test"]])
    extra = [replace(turn, dialog=f"extra {turn.dialog}") for turn in extra]
    sets = {}
    for split in SPLITS:
        turns = [*sources.turns[split], *(extra if split == "train" else [])]
        sets[split] = [*mine(turns, seconds)]
        if any(turn.reference is not None for turn in turns):
            sets[split + RECOGNISED] = [*mine(turns, seconds, recognised=True)]
    return sets
