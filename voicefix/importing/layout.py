"""Find a corpus's files by their names. This runs before every check of stage 0, so it reads none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from voicefix.errors import InputError
from voicefix.fingerprint import walk
from voicefix.recipe.stamp import STAMP_FILE

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "valid", "validation", "val"), "dev"),
    **dict.fromkeys(("test", "eval"), "test"),
}
KALDI_FILES = ("wav.scp", "segments", "text", "utt2spk")
LHOTSE_KINDS = ("recordings", "supervisions", "cuts")
DIALOGS, PROMPTS, PAIRS, SETTINGS = "utt2dialog", "utt2prompt", "pairs.jsonl", "language.yaml"
COSTS = {"acoustic": ("ac_cost", "acwt"), "lm": ("lm_cost", "lmwt", "lmwt.withlm"), "total": ("cost",)}
KALDI_LISTS = ("words_text", "nbest", "nbest.txt")
ESPNET_FOLDER = re.compile(r"([0-9]+)best_recog")
_DATA_FILE = re.compile(r"(.+?)\.(jsonl|json|csv|tsv)(?:\.gz)?")
EXPECTED = "turns.jsonl, turns.csv, turns.tsv, Kaldi data directory or Lhotse manifests"


@dataclass(frozen=True)
class Part:
    """One split, or a whole corpus that has none."""

    split: str | None
    format: Literal["log", "kaldi", "lhotse"]
    files: dict[str, Path]  # by what they hold

    @property
    def main(self) -> Path:
        return next(iter(self.files.values()))

    @property
    def folder(self) -> Path:
        return self.main.parent


@dataclass
class Layout:
    root: Path
    parts: list[Part]
    beside: list[Path] = field(default_factory=list)  # dialogs, prompts, pairs and language settings
    kaldi_lists: list[dict[str, Path]] = field(default_factory=list)  # "words", and those of COSTS
    espnet_lists: list[Path] = field(default_factory=list)  # a folder for each rank and job
    alignments: list[Path] = field(default_factory=list)
    unread: list[Path] = field(default_factory=list)  # other corpora in the same folder

    def files(self) -> list[Path]:
        listed = (files.values() for files in (*(part.files for part in self.parts), *self.kaldi_lists))
        espnet = (folder / name for folder in self.espnet_lists for name in ("text", "score"))
        return [*(path for own in listed for path in own), *self.beside, *espnet, *self.alignments]

    def named(self, name: str, part: Part | None = None) -> Path | None:
        """The part's own file of that name, or else the whole corpus's."""
        folders = (part.folder, self.root) if part else (self.root,)
        return next((folder / name for folder in folders if folder / name in self.beside), None)


def find_layout(path: Path) -> Layout:
    if path.is_file() and _DATA_FILE.fullmatch(path.name.lower()):
        return Layout(path.parent, [Part(None, "log", {"log": path})])
    if not path.is_dir():
        raise InputError(f"there is no folder {path}")
    own = [*_parts_in(path)]
    inner = {folder: [*_parts_in(folder)] for folder in sorted(path.iterdir()) if _is_visible(folder)}
    candidates = defaultdict(list)
    for part in own:
        candidates[part.split].append(part)
    for folder, parts in inner.items():
        if split := split_of(folder.name):
            candidates[split] += [Part(split, part.format, part.files) for part in parts]
    chosen = [_choose(parts) for parts in candidates.values() if parts]
    if not chosen:
        raise InputError(
            f"there is no {EXPECTED} in {path} or its train, dev and test; see docs/own-corpus.md"
        )
    if (whole := next((part for part in chosen if not part.split), None)) and len(chosen) > 1:
        raise InputError(f"{path} holds both {whole.main.name} and splits; keep one or the other")
    for folder in inner:
        if not whole and folder.name.lower() in SPLIT_NAMES and not candidates[split_of(folder.name)]:
            raise InputError(f"there is no {EXPECTED} in {folder}; fill that folder, or remove it")

    for part in chosen:
        if part.format == "kaldi" and all(
            (part.folder / name).exists() for name in ("text", "token", "score")
        ):
            raise InputError(
                f"{part.folder} is an ESPnet decode folder, whose text is no reference;"
                " put it inside the data directory"
            )

    layout, read = Layout(path, chosen), {part.folder for part in chosen}
    others = (own for own, parts in inner.items() if own not in read and any(map(_is_corpus, parts)))
    layout.unread = [*others]
    names = (DIALOGS, PROMPTS, PAIRS, SETTINGS)
    layout.beside = [own / name for own in sorted({path, *read}) for name in names if (own / name).is_file()]
    _find_recognisers_files(layout)
    return layout


def split_of(name: str) -> str | None:
    """Also of "dev-clean", "an4_supervisions_train", and ESPnet's "train_dev"."""
    return next((SPLIT_NAMES[word] for word in reversed(_words(name)) if word in SPLIT_NAMES), None)


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", name.lower())


def _is_visible(folder: Path) -> bool:
    return folder.is_dir() and not folder.name.startswith(".")


def _is_corpus(part: Part) -> bool:
    """A lone `text` may as well be a recogniser's output."""
    return part.files.keys() != {"text"}


def _parts_in(folder: Path) -> Iterator[Part]:
    logs, manifests = [], defaultdict[str, dict[str, Path]](dict)
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or not (match := _DATA_FILE.fullmatch(path.name.lower())):
            continue
        stem, words = match[1], _words(match[1])
        if match[2].startswith("json") and (kind := next((w for w in words if w in LHOTSE_KINDS), None)):
            manifests[stem.replace(kind, "")][kind] = path
        elif match[2] != "json" and words and {*words} <= {"turns", *SPLIT_NAMES}:
            logs.append(Part(split_of(stem), "log", {"log": path}))
    yield from logs
    yield from (Part(split_of(stem), "lhotse", files) for stem, files in manifests.items())
    kaldi = Part(None, "kaldi", {name: folder / name for name in KALDI_FILES if (folder / name).is_file()})
    if kaldi.files and (_is_corpus(kaldi) or not (logs or manifests)):
        yield kaldi


def _choose(parts: list[Part]) -> Part:
    """Of `train` and `train_sp`, the first is meant."""
    plain = [part for part in parts if part.folder.name.lower() in SPLIT_NAMES] or parts
    if len(plain) > 1:
        what = plain[0].split or "the corpus"
        raise InputError(f"{' and '.join(str(part.main) for part in plain)} could each be {what}; keep one")
    return plain[0]


def _find_recognisers_files(layout: Layout) -> None:
    def skip(folder: Path) -> bool:  # a work folder may lie inside the corpus
        is_ours = (folder / STAMP_FILE).exists() and all(part.folder != folder for part in layout.parts)
        return is_ours or folder in layout.unread

    contents = defaultdict(set)
    for name in walk(layout.root, skip):
        parent, _, own = name.rpartition("/")
        contents[parent].add(own)
        if own.lower().endswith((".ctm", ".textgrid")) or own == "ctm":
            layout.alignments.append(layout.root / name)
    corpus_files = {path for part in layout.parts for path in part.files.values()}
    for parent, names in contents.items():
        folder = layout.root / parent
        if ESPNET_FOLDER.fullmatch(folder.name):
            layout.espnet_lists.append(folder)
            continue
        costs = {kind: folder / name for kind, known in COSTS.items() for name in known if name in names}
        has_lists = (costs or folder.name.startswith("nbest")) and folder / "text" not in corpus_files
        known = (*KALDI_LISTS, *(("text", "words") if has_lists else ()))
        if words := next((name for name in known if name in names), None):
            layout.kaldi_lists.append({"words": folder / words, **costs})
