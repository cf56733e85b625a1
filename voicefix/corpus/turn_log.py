"""Users' own logs: `turns.jsonl`, one turn a line, in spoken order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from voicefix.corpus.audio import with_audio
from voicefix.corpus.indented_tree import read_tree
from voicefix.corpus.text import normalise
from voicefix.corpus.turn import Turn
from voicefix.corpus.turn_line import Relation, Text, TurnLine, causes, check_order, read_words
from voicefix.errors import InputError, raise_faults
from voicefix.files import read_lines, write_jsonl


class _Line(TurnLine):
    reference: Text | None = None
    parse: str | None = None
    relation: Relation | None = None


class TurnLogReader:
    """Reads one log a split, and reports the faults of all of them together."""

    def __init__(self) -> None:
        self.audio_files: list[Path] = []
        self._places: dict[str, str] = {}  # where each id was first seen
        self._turn_counts: Counter[str] = Counter()

    def read(self, logs: Mapping[str, Path]) -> dict[str, list[Turn]]:
        splits: dict[str, list[Turn]] = {split: [] for split in logs}
        faults = []
        for split, path in logs.items():
            latest_start: dict[str, float] = {}
            for number, text in read_lines(path):
                place = f"{path}:{number}"
                try:
                    turn = self._read_turn(_Line.model_validate_json(text), path.parent, place)
                    if turn.start is not None:
                        before, latest_start[turn.dialog] = latest_start.get(turn.dialog), turn.start
                        check_order(turn.start, before)
                    splits[split].append(turn)
                except ValidationError as error:
                    faults += [f"{place}: {cause}" for cause in causes(error)]
                except InputError as error:
                    faults.append(f"{place}: {error}")
        raise_faults(faults)
        return splits

    def _read_turn(self, line: _Line, folder: Path, place: str) -> Turn:
        self._turn_counts[line.dialog] += 1
        turn = line.to_turn(self._turn_counts[line.dialog], normalise)
        if parse := line.parse if (line.parse or "").strip() else None:
            read_tree(parse)  # so that a fault is named with its line
        self._claim_id(turn.id, place)
        turn = replace(
            turn,
            reference=None if line.reference is None else read_words(line.reference, normalise),
            parse=parse,
            labels={"relation": line.relation} if line.relation else {},
        )
        if not line.audio:
            return turn
        self.audio_files.append(folder / line.audio)
        return with_audio(turn, folder / line.audio)

    def _claim_id(self, turn_id: str, place: str) -> None:
        if turn_id.split() != [turn_id] or not turn_id.isprintable():
            raise InputError(f"the id {turn_id!r} has white space, which Kaldi's formats cannot hold")
        if (first := self._places.setdefault(turn_id, place)) != place:
            raise InputError(f"the id {turn_id} is already used at {first}")


def write_turn_log(path: Path, turns: Sequence[Turn]) -> None:
    """The turns as a running system would get them."""

    def line(turn: Turn) -> dict[str, object]:
        fields = {name: getattr(turn, name) for name in ("dialog", "id", "speaker", "start", "end", "prompt")}
        fields["nbest"] = None if turn.nbest is None else [entry.to_dict() for entry in turn.nbest]
        if turn.audio:
            fields["audio"] = turn.audio.recording["sources"][0]["source"]
        elif turn.nbest is None:
            fields["nbest"] = []
        return {name: value for name, value in fields.items() if value is not None}

    write_jsonl(path, map(line, turns))
