"""Make the splits that a corpus lacks, and tell what the given ones share."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from voicefix.corpus.folds import stable_order
from voicefix.corpus.pairs import Pair
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.importing.draft import Draft
from voicefix.importing.findings import Findings
from voicefix.importing.layout import Layout

HELD_OUT_SHARE = 0.2  # of the speakers or dialogs that are left, for test and then for dev
FEWEST_SPEAKERS = 5
LEAST_SHARES = {"train": 0.4, "dev": 0.04, "test": 0.04}  # of the turns, for a split by speaker to stand

Splits = dict[str, list[Turn]]


def given_splits(
    layout: Layout, parts: Sequence[Sequence[Draft]], findings: Findings
) -> dict[str, str | None]:
    """For each turn, from its folder or file, or else from its field."""
    homes = {}
    for part, drafts in zip(layout.parts, parts, strict=True):
        has_field = any(draft.line.split for draft in drafts)
        for draft in drafts:
            homes[draft.line.id or ""] = home = part.split or draft.line.split
            if has_field and not home:
                findings.faults.append(f"{draft.place}: this turn has no split, and others have one")
            elif draft.line.split not in (None, home):
                findings.faults.append(
                    f"{draft.place}: the turn's split is {draft.line.split}, and it lies in {home}"
                )
    return homes


def complete_splits(given: Splits, pairs: Sequence[Pair], findings: Findings) -> Splits:
    """A missing dev or test is taken from train. The names alone decide, so `--seed` does not."""
    splits = {split: given.get(split, []) for split in SPLITS}
    missing, turns = [split for split in ("test", "dev") if split not in given], splits["train"]
    if not missing or not turns:
        return splits
    unit, groups = "speaker", _groups(turns, pairs, by_speaker=True)
    made = _divide(turns, groups, missing)
    is_even = all(len(own) >= LEAST_SHARES[split] * len(turns) for split, own in made.items())
    if not any(turn.speaker for turn in turns) or len({*groups}) < FEWEST_SPEAKERS or not is_even:
        unit, made = "dialog", _divide(turns, _groups(turns, pairs, by_speaker=False), missing)
    findings.notes.append(
        f"The corpus has no {' or '.join(missing[::-1])}, so its turns were divided by {unit}"
    )
    return splits | made


def _groups(turns: Sequence[Turn], pairs: Sequence[Pair], by_speaker: bool) -> list[str]:
    """For each turn, the least name of all that it is tied to: a dialog or a labelled pair stays whole."""
    leaders: dict[tuple[int, str], tuple[int, str]] = {}

    def leader(node: tuple[int, str]) -> tuple[int, str]:
        while (above := leaders.get(node, node)) != node:
            leaders[node] = leaders.get(above, above)  # shortens the way for the next
            node = leaders[node]
        return node

    dialogs = {turn.id: (1, turn.dialog) for turn in turns}
    ties = [(dialogs[pair.first], dialogs[pair.second]) for pair in pairs if pair.first in dialogs]
    ties += [((0, turn.speaker), dialogs[turn.id]) for turn in turns if by_speaker and turn.speaker]
    for tie in ties:
        first, second = sorted(map(leader, tie))
        leaders[second] = first
    return [leader(dialogs[turn.id])[1] for turn in turns]


def _divide(turns: Sequence[Turn], groups: Sequence[str], missing: Sequence[str]) -> Splits:
    left, homes = stable_order({*groups}), dict[str, str]()
    for split in missing:
        count = max(1, round(HELD_OUT_SHARE * len(left)))
        homes |= dict.fromkeys(left[:count], split)
        left = left[count:]
    made: Splits = {split: [] for split in ("train", *missing)}
    for turn, group in zip(turns, groups, strict=True):
        made[homes.get(group, "train")].append(turn)
    return made


def note_overlaps(splits: Mapping[str, Sequence[Turn]], findings: Findings) -> None:
    kinds: dict[str, Callable[[Turn], str | None]] = {
        "speakers": lambda turn: turn.speaker,
        "dialogs": lambda turn: turn.dialog,
        "sounds": lambda turn: turn.audio.digest if turn.audio else None,
    }
    for first, second in combinations(SPLITS, 2):
        for kind, name_of in kinds.items():
            known = {*map(name_of, splits[first])} - {None}
            shared = [turn for turn in splits[second] if name_of(turn) in known]
            if names := Counter(map(name_of, shared)):
                findings.notes.append(
                    f"{first} and {second} share {kind}: {len(names):,}, in {len(shared):,} turns"
                    f" of {second}, such as {shared[0].id}"
                )
