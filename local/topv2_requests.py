"""Read TOPv2, and choose the requests that a simulated user may speak."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random

from voicefix.corpus.parse_tree import Node, read_brackets, spoken
from voicefix.corpus.text import normalise
from voicefix.corpus.written import Written
from voicefix.errors import InputError, raise_faults
from voicefix.simulate.requests import Request

SPLIT_OF_FILE = {"train": "train", "eval": "dev", "test": "test"}
TABLE = re.compile(r"(?:.*/)?[a-z]+_(train|eval|test)\.tsv")
NAME_SLOTS = re.compile(
    r"SL:(CONTACT|RECIPIENT|SENDER|ATTENDEE|PERSON_REMINDED|GROUP|NAME_EVENT|ORGANIZER_EVENT|POINT_ON_MAP"
    r"|LOCATION|DESTINATION|SOURCE|WAYPOINT|PATH|MUSIC_(ARTIST_NAME|\w+_TITLE))"
)
NOT_NAMES = {"i", "me", "my", "us", "we", "our", "here", "there"}
SPOKEN_WORDS = range(2, 13)
# The voice reads these out as letters, so the transcript would not be what was said.
READ_AS_LETTERS = re.compile(r"\b(am|pm)\b(?<!\bi am)(?! i\b)")
LINKS = {"at", "in", "on", "for", "to", "from", "by", "with", "near", "about"}  # go with the slot after them


@dataclass(frozen=True)
class Row:
    request: Written
    tree: Node


def read_tables(files: Sequence[Path]) -> dict[str, list[Row]]:
    """`files` are the zip file, or what was in it."""
    splits: dict[str, list[Row]] = {split: [] for split in SPLIT_OF_FILE.values()}
    faults = []
    # By name, since a folder may hold both the zip file and its content.
    tables = {Path(name).name: (name, content) for name, content in _tables(files)}
    for _, (name, content) in sorted(tables.items()):
        rows = splits[SPLIT_OF_FILE[name.removesuffix(".tsv").rpartition("_")[2]]]
        for number, line in enumerate(io.StringIO(content.decode("utf-8-sig"), newline=None), 1):
            if not line.strip() or line.startswith("domain\t"):
                continue
            try:
                if line.count("\t") != 2:
                    raise InputError("expected a domain, a request and a parse, with tabs between")
                domain, text, parse = line.rstrip("\n").split("\t")
                rows.append(Row(Written(normalise(text), domain, parse), read_brackets(parse)))
            except InputError as error:
                faults.append(f"{name}:{number}: {error}")
    raise_faults(faults)
    return splits


def _tables(files: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    for path in files:
        if TABLE.fullmatch(path.name):
            yield str(path), path.read_bytes()
            continue
        try:
            with zipfile.ZipFile(path) as archive:
                names = filter(TABLE.fullmatch, archive.namelist())
                yield from [(f"{path}/{name}", archive.read(name)) for name in names]
        except zipfile.BadZipFile as error:
            raise InputError(f"{path} is damaged ({error}); fetch it again") from None


def speakable(splits: Mapping[str, Sequence[Row]]) -> dict[str, list[list[tuple[Row, Request]]]]:
    """For each split, the requests with names and those without. Train has these names nowhere else."""
    in_train = Counter(phrase for row in splits["train"] for phrase in _phrases(row.request.text))
    groups = {}
    for split, rows in splits.items():
        own = int(split == "train")
        chosen = [
            row
            for row in rows
            if _is_speakable(row) and all(in_train[text] <= own for text in (row.request.text, *_names(row)))
        ]
        values = defaultdict(list)
        for row in chosen:
            parts = _parts(row.tree)
            for place, (_, text) in enumerate(parts):
                values[_setting(row, parts, place)].append(text)
        random = Random(split)
        requests = [(row, _request(row, values, random)) for row in chosen]
        both = ([pair for pair in requests if bool(_names(pair[0])) == named] for named in (True, False))
        groups[split] = [group for group in both if group]
        if not requests:
            raise InputError(f"TOPv2's {split} split is missing, or has no request that can be spoken")
    return groups


def _phrases(text: str) -> set[str]:
    words = text.split()
    spans = ((start, start + length) for start in range(len(words)) for length in SPOKEN_WORDS)
    return {*words, *(" ".join(words[start:end]) for start, end in spans if end <= len(words))}


def _is_speakable(row: Row) -> bool:
    text = row.request.text
    return (
        len(text.split()) in SPOKEN_WORDS
        and text.isascii()
        and not READ_AS_LETTERS.search(text)
        and text == " ".join(words for _, words in _parts(row.tree))
    )


def _parts(tree: Node) -> list[tuple[str, str]]:
    """The top-level slots as (label, words), and the words between them with an empty label."""
    parts = []
    for is_text, group in groupby(tree.children, lambda child: isinstance(child, str)):
        if is_text:
            parts.append(("", spoken([*map(str, group)])))
        else:
            parts += [(slot.label, spoken(slot.tokens)) for slot in group if isinstance(slot, Node)]
    return [part for part in parts if part[1]]


def _names(row: Row) -> set[str]:
    """What fills a slot for a person, place or title, and other words with capitals that are not times."""
    names = set()
    for node in row.tree.walk():
        tokens = [child for child in node.children if isinstance(child, str)]
        if NAME_SLOTS.fullmatch(node.label):
            names.add(spoken(tokens))
        elif "DATE_TIME" not in node.label:
            runs = groupby(tokens[node is row.tree :], lambda token: token[0].isupper())
            names.update(spoken([*run]) for capitals, run in runs if capitals)
    return names - NOT_NAMES - {""}


def _setting(row: Row, parts: Sequence[tuple[str, str]], place: int) -> str:
    """Slot values can stand for each other if they share the intent, the slot and the word before them."""
    return f"{row.tree.label} {parts[place][0]} {parts[place - 1][1].split()[-1] if place else ''}"


def _request(row: Row, values: Mapping[str, Sequence[str]], random: Random) -> Request:
    parts = _parts(row.tree)
    labels, texts = [label for label, _ in parts], [text for _, text in parts]
    # A last slot is left for a steer if the request is whole without it.
    cut = len(parts)
    if labels[-1] and len(parts) > 2:
        start = len(parts) - (2 if texts[-2] in LINKS else 1)
        if labels[start - 1] and len(" ".join(texts[:start]).split()) > 2:
            cut = start
    similar = texts[:cut]
    if slots := [place for place in range(cut) if labels[place]]:
        place = max(slots, key=lambda place: len(texts[place]))
        similar[place] = random.choice(values[_setting(row, parts, place)])
    text, extension = " ".join(texts[:cut]), " ".join(texts[cut:])
    return Request(text, extension, "" if similar == texts[:cut] else " ".join(similar), "I heard")
