"""From drafts to turns: ids, normalised texts, and sound."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from voicefix.corpus.audio import SoundFile, Span
from voicefix.corpus.indented_tree import read_tree
from voicefix.corpus.kaldi import as_key
from voicefix.corpus.text import Normaliser
from voicefix.corpus.turn import Turn
from voicefix.corpus.turn_line import check_order, read_list, read_words
from voicefix.errors import InputError
from voicefix.importing.draft import Draft, Made, Source
from voicefix.importing.findings import Findings


def name_turns(parts: Sequence[Sequence[Draft]], findings: Findings) -> None:
    """Give every draft an id that no other has."""
    counts, owners = Counter[str](), dict[str, Draft]()
    for draft in (draft for drafts in parts for draft in drafts):
        counts[draft.line.dialog] += 1
        draft.line.id = name = draft.line.turn_id(counts[draft.line.dialog])
        with findings.at(draft.place):
            if name.split() != [name] or not name.isprintable():
                raise InputError(f"the id {name!r} has white space, which Kaldi's formats cannot hold")
            if (first := owners.setdefault(name, draft)) is not draft:
                raise InputError(f"the id {name} is already used at {first.place}")


def make_turns(
    drafts: Sequence[Draft],
    sounds: Mapping[Source, SoundFile | None],
    normalise: Normaliser,
    findings: Findings,
) -> Made:
    turns, latest_start, silent = [], dict[tuple[str | None, str], float](), []
    for draft in drafts:
        line = draft.line
        with findings.at(draft.place):
            if line.start is not None:
                before, latest_start[line.split, line.dialog] = (
                    latest_start.get((line.split, line.dialog)),
                    line.start,
                )
                check_order(line.start, before)
            if parse := line.parse if (line.parse or "").strip() else None:
                read_tree(parse)  # so that a fault is named with its line
            turn = replace(
                line.to_turn(0, normalise),
                reference=None if line.reference is None else read_words(line.reference, normalise),
                parse=parse,
                labels={"relation": line.relation} if line.relation else {},
            )
            if draft.source and (file := sounds.get(draft.source)):
                span = Span(line.audio_start or 0.0, line.audio_end, line.audio_channel)
                turn = replace(turn, audio=file.cut(as_key(draft.source.name or turn.id), span))
            elif draft.source:
                silent.append(f"{turn.id} at {draft.source.place}")
            turns.append((draft, turn))
    findings.count("Turns whose audio is empty, which are kept without sound", silent)
    return turns


def other_lists(made: Made, normalise: Normaliser, findings: Findings) -> list[Turn]:
    """The turns as a second recogniser heard them."""
    turns = []
    for draft, turn in made:
        if draft.line.other_nbest is not None:
            with findings.at(draft.place):
                turns.append(replace(turn, nbest=read_list(draft.line.other_nbest, normalise)))
    return turns
