"""The N-best lists of a user's own recogniser, from Kaldi's or ESPnet's files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from voicefix.corpus.turn_line import MOST_HYPOTHESES, Entry
from voicefix.errors import InputError
from voicefix.importing.draft import Draft
from voicefix.importing.findings import Findings
from voicefix.importing.layout import ESPNET_FOLDER, Layout
from voicefix.importing.tables import Row, read_number, read_table

SCALES = (1.0, 0.1, *(1 / weight for weight in range(2, 31)))  # the usual ones first
LEAST_AGREEMENT = 0.95
ROUNDING = 2e-3  # Kaldi prints about seven digits


@dataclass(slots=True)
class _Ranked:
    entry: Entry
    row: Row


def attach_lists(
    layout: Layout, parts: Sequence[Sequence[Draft]], acoustic_scale: float | None, findings: Findings
) -> None:
    """Every draft has its id by now."""
    lists = _read_lists(layout, findings)
    _join_costs(lists, acoustic_scale, findings)
    ids = {draft.line.id for drafts in parts for draft in drafts}
    strangers = [f"{name} at {own[0].row.place}" for name, own in lists.items() if name not in ids]
    if strangers and len(strangers) == len(lists):
        findings.faults.append(f"no N-best list is of a turn of the corpus; the first is of {strangers[0]}")
    findings.count("N-best lists of no turn, which are not read", strangers)
    if lists and _are_numbered(lists, parts):
        place = next(iter(lists.values()))[0].row.path
        findings.faults.append(f"{place}: the words are numbers; map them with int2sym.pl -f 2- words.txt")

    unlisted = []
    for drafts in parts:
        is_listed = any(draft.line.id in lists for draft in drafts)
        for draft in drafts:
            if own := lists.get(draft.line.id or ""):
                if draft.line.nbest:
                    findings.faults.append(
                        f"{draft.place}: the turn has nbest, and a list at {own[0].row.place}"
                    )
                draft.line.nbest = [ranked.entry for ranked in own]
            elif is_listed and draft.line.nbest is None and draft.line.text is None:
                # Decoding it here would put a second recogniser into the same WER.
                draft.line.nbest = []
                unlisted.append(draft.line.id or "")
    findings.count("Turns that the N-best lists leave out, which count as empty", unlisted)


def _read_lists(layout: Layout, findings: Findings) -> dict[str, list[_Ranked]]:
    """By turn, in the order of their ranks."""
    ranks: defaultdict[str, dict[int, _Ranked]] = defaultdict(dict)
    readers = [
        *(_read_kaldi(files, findings) for files in layout.kaldi_lists),
        *(_read_espnet(folder, findings) for folder in layout.espnet_lists),
    ]
    for name, rank, own in (found for reader in readers for found in reader):
        if (first := ranks[name].setdefault(rank, own)) is not own:
            findings.faults.append(f"{own.row.place}: entry {rank} of {name} is already at {first.row.place}")
        elif len(ranks[name]) == MOST_HYPOTHESES + 1:
            findings.faults.append(
                f"{own.row.place}: the list of {name} passes the limit of {MOST_HYPOTHESES:,}"
            )
    return {name: [own[rank] for rank in sorted(own)] for name, own in ranks.items()}


def _read_kaldi(files: Mapping[str, Path], findings: Findings) -> Iterator[tuple[str, int, _Ranked]]:
    words = read_table(files["words"], findings)
    costs = {kind: _read_scores(path, words, findings) for kind, path in files.items() if kind != "words"}
    for key, row in words.items():
        if not (match := re.fullmatch("(.+)-([0-9]{1,9})", key)):
            findings.faults.append(f"{row.place}: expected an id such as utterance-1, not {key}")
            continue
        scores = (
            0.0 - costs[kind].get(key, 0.0) if kind in costs else None for kind in ("total", "acoustic", "lm")
        )
        yield match[1], int(match[2]), _Ranked(Entry(row.value, *scores), row)


def _read_espnet(folder: Path, findings: Findings) -> Iterator[tuple[str, int, _Ranked]]:
    match = ESPNET_FOLDER.fullmatch(folder.name)
    assert match
    texts = read_table(folder / "text", findings)
    scores = _read_scores(folder / "score", texts, findings)
    for name, row in texts.items():
        yield name, int(match[1]), _Ranked(Entry(row.value, scores.get(name, 0.0)), row)


def _read_scores(path: Path, texts: Mapping[str, Row], findings: Findings) -> dict[str, float]:
    rows, scores = read_table(path, findings), {}
    for key, row in rows.items():
        with findings.at(row.place):
            if texts and key not in texts:
                raise InputError(f"{key} has a score and no words")
            scores[key] = read_number(row.value, "the score")
    if path.is_file():
        findings.faults += [
            f"{row.place}: {path} lacks {key}" for key, row in texts.items() if key not in rows
        ]
    return scores


def _join_costs(lists: Mapping[str, Sequence[_Ranked]], scale: float | None, findings: Findings) -> None:
    """Kaldi stores acoustic costs unscaled, so the scale of the search has to be given or found."""
    apart = [[ranked.entry for ranked in own if ranked.entry.score is None] for own in lists.values()]
    entries = [entry for own in apart for entry in own]
    has_both = any(entry.acoustic for entry in entries) and any(entry.lm for entry in entries)
    if scale is None:
        scale = _find_scale(apart, findings) if has_both else 1.0
    for entry in entries:
        entry.score = scale * (entry.acoustic or 0.0) + (entry.lm or 0.0)
        if not has_both:  # then the one cost is the whole score
            entry.acoustic = entry.lm = None


def _find_scale(lists: Sequence[Sequence[Entry]], findings: Findings) -> float:
    """The one under which the costs agree with the ranks."""
    gaps = [
        ((a.acoustic or 0.0) - (b.acoustic or 0.0), (a.lm or 0.0) - (b.lm or 0.0))
        for own in lists
        for a, b in pairwise(own)
    ]
    acoustic, lm = np.array(gaps or [(0.0, 0.0)]).T
    agreement = {scale: np.mean(scale * acoustic + lm >= -ROUNDING) for scale in SCALES}
    if agreement[best := max(SCALES, key=agreement.__getitem__)] >= LEAST_AGREEMENT:
        findings.notes.append(f"The N-best lists' ranks imply an acoustic scale of {best:.3g}, which is used")
        return best
    findings.notes.append(
        "No usual acoustic scale gives the N-best lists' ranks, so they are ranked by the plain sum of their"
        " costs; --acoustic-scale changes that"
    )
    return 1.0


def _are_numbered(lists: Mapping[str, Sequence[_Ranked]], parts: Sequence[Sequence[Draft]]) -> bool:
    """Whether the lists hold a symbol table's numbers, and not spoken digits."""

    def is_digits(text: str | None) -> bool:
        return "".join((text or "").split()).isdigit()

    texts = [ranked.entry.text for own in lists.values() for ranked in own if ranked.entry.text]
    references = (draft.line.reference for drafts in parts for draft in drafts)
    return bool(texts) and all(map(is_digits, texts)) and not any(map(is_digits, references))
