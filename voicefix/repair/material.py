"""Gather all that repair trains on and is scored on, from a decoded corpus."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from pydantic import NonNegativeInt

from voicefix.corpus.extra import apart_from
from voicefix.corpus.folds import FOLDS, assign_folds, evenly_spread, thin_out
from voicefix.corpus.turn import Turn
from voicefix.errors import NotApplicable
from voicefix.files import write_jsonl, write_lines
from voicefix.guess.lists import DEPTH
from voicefix.phonetics.confusions import PhoneConfusions
from voicefix.progress import track
from voicefix.repair.generate import PairGenerator
from voicefix.repair.pairs import (
    RepairPair,
    consecutive_pairs,
    control_pairs,
    within_limit,
    write_repair_pairs,
    write_teachers,
)
from voicefix.repair.pointer_examples import pointer_examples, write_pointer_examples
from voicefix.simulate.mishearing import Mishearer, misheard_phrases
from voicefix.training.config import Config

PAIRS_A_TEXT = 4  # at most: more would only say the same texts again
CONTROL_PAIRS = 10_000  # at most: each costs more than a pair of test does


class MaterialConfig(Config):
    generated_train: NonNegativeInt
    typed_test: NonNegativeInt
    drawn_for_pointers: NonNegativeInt


def fold_of_text(text: str) -> int:
    return zlib.crc32(text.encode()) % FOLDS


def make_material(
    splits: Mapping[str, Sequence[Turn]],
    written: Mapping[str, Sequence[str]],
    extra: Sequence[Turn],
    config: MaterialConfig,
    output: Path,
    seed: int,
    most_turns: int,
) -> None:
    """`extra` is another corpus's train split."""
    extra = apart_from(extra, [*splits["dev"], *splits["test"]])
    everything = {**splits, "train": [*splits["train"], *extra]}
    transcribed = {
        split: [t for t in turns if t.reference is not None] for split, turns in everything.items()
    }
    for split in ("train", "dev"):
        if not any(turn.reference for turn in transcribed[split]):
            raise NotApplicable(f"{split} has no references")
    train, folds = transcribed["train"], assign_folds(everything["train"])
    own_folds = [f for turn, f in zip(everything["train"], folds, strict=True) if turn.reference is not None]
    write_teachers(output, train, own_folds)
    write_lines(output / "written.txt.gz", filter(None, written["train"]))
    confusions = PhoneConfusions.learn((turn.reference or "", turn.best) for turn in train)
    confusions.write(output / "confusions.json")
    mishear = Mishearer(train, written["train"], confusions)

    # The two corpora may use the same names for dialogs.
    pairs = consecutive_pairs(splits["train"], folds) + consecutive_pairs(
        extra, folds[len(splits["train"]) :]
    )
    pairs = thin_out([pair for pair in pairs if pair.correction is not None], most_turns, "training pairs")
    for fold in track(range(FOLDS), "folds"):
        turns = [turn for turn, own in zip(train, own_folds, strict=True) if own == fold]
        texts = [text for text in written["train"] if fold_of_text(text) == fold]
        drawn = _generate(turns, texts, mishear, config.generated_train // FOLDS, f"train{fold}", seed)
        pairs += [replace(pair, fold=fold) for pair in drawn]
    write_repair_pairs(output, "train", [pair for pair in pairs if within_limit(pair.first, pair.second)])

    for split in ("dev", "test"):
        random = Random(f"{split} {seed}")
        pairs = consecutive_pairs(splits[split]) or _follow_up(transcribed[split], mishear, random)
        write_repair_pairs(output, split, pairs)
        typed = _generate(
            transcribed[split], written[split], mishear, config.typed_test, f"typed_{split}", seed
        )
        write_repair_pairs(output, f"typed_{split}", typed)
    write_repair_pairs(output, "control", evenly_spread(control_pairs(pairs, random), CONTROL_PAIRS))

    for split, turns in transcribed.items():
        _write_confused_words(output, split, turns)
    for split in ("train", "dev"):
        random = Random(f"pointers {split} {seed}")
        turns = thin_out(transcribed[split], most_turns, f"turns of {split}, for the pointer networks,")
        heard = [(t.reference or "", h.text) for t in turns for h in t.hypotheses[:DEPTH]]
        texts = list(filter(None, written[split])) if split == "train" else []
        texts = random.sample(texts, min(len(texts), config.drawn_for_pointers))
        heard += [(text, mishear(text, random)) for text in track(texts, "drawing errors")]
        write_pointer_examples(output, split, pointer_examples(heard, random))


def _generate(
    turns: Sequence[Turn], written: Sequence[str], mishear: Mishearer, most: int, name: str, seed: int
) -> list[RepairPair]:
    count = min(most, PAIRS_A_TEXT * sum(map(bool, (*(turn.reference for turn in turns), *written))))
    generator = PairGenerator(turns, written, mishear, Random(f"{name} {seed}"))
    return [generator.draw(f"{name}-{n:05d}", typed_only=name.startswith("typed")) for n in range(count)]


def _follow_up(turns: Sequence[Turn], mishear: Mishearer, random: Random) -> list[RepairPair]:
    """For a corpus without dialogs: each decoded turn is followed by one of each kind of written turn."""
    generator = PairGenerator(turns, [], mishear, random)
    return [
        generator.follow(turn, f"{turn.id}-{follow_up}", follow_up)
        for turn in turns
        if turn.reference
        for follow_up in ("repeat", "repair", "similar", "new", "fragment")
        if follow_up != "repair" or turn.best != turn.reference
    ]


def _write_confused_words(output: Path, split: str, turns: Sequence[Turn]) -> None:
    """For the embeddings. They are scored on the errors of the 1-best alone."""
    counts = misheard_phrases(turns, DEPTH if split == "train" else 1)
    rows = ([said, heard, count] for (said, heard), count in counts.items() if " " not in said + heard)
    write_jsonl(output / f"confused_{split}.jsonl", rows)
