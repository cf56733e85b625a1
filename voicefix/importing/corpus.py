"""Read a whole corpus: its parts, the lists and word times beside them, its language and its splits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from voicefix import language
from voicefix.corpus.audio import AudioFolder
from voicefix.corpus.conventions import Conventions
from voicefix.corpus.pairs import Pair
from voicefix.corpus.text import ENGLISH
from voicefix.corpus.turn import SPLITS, Turn
from voicefix.errors import InputError, raise_faults
from voicefix.importing import layout as names
from voicefix.importing.dialogs import in_dialogs
from voicefix.importing.draft import Draft
from voicefix.importing.findings import Findings
from voicefix.importing.kaldi import read_kaldi
from voicefix.importing.layout import Layout
from voicefix.importing.lhotse import read_lhotse
from voicefix.importing.lists import attach_lists
from voicefix.importing.logs import read_log
from voicefix.importing.pair_log import read_pair_logs
from voicefix.importing.sounds import Sounds
from voicefix.importing.speech import LanguageSettings, choose_conventions, choose_language
from voicefix.importing.splits import Splits, complete_splits, given_splits, note_overlaps
from voicefix.importing.tables import read_table
from voicefix.importing.timing import with_word_times
from voicefix.importing.turns import make_turns, name_turns, other_lists
from voicefix.resolve.bundle import Manifest


@dataclass(frozen=True)
class Choices:
    language: str | None = None
    language_config: Path | None = None
    model: Path | None = None  # to be applied: the corpus takes its conventions, and needs no train
    acoustic_scale: float | None = None
    alignments: bool = True
    allow_commands: bool = False
    jobs: int = 1
    show_all_faults: bool = False


@dataclass(frozen=True)
class Corpus:
    splits: Splits
    pairs: dict[str, list[Pair]]
    other_lists: list[Turn]  # turns of train, as a second recogniser heard them
    conventions: Conventions
    language: language.Language
    notes: list[str]
    files: list[Path]  # that were read, besides the layout's


def read_corpus(layout: Layout, choices: Choices, piped: AudioFolder) -> Corpus:
    """Raises one error that lists every fault."""
    findings = Findings(notes=[f"{folder.name} is not read: it is no split" for folder in layout.unread])
    parts = _read_parts(layout, findings)
    name_turns(parts, findings)
    attach_lists(layout, parts, choices.acoustic_scale, findings)
    conventions, spoken, lexicons = _language_of(layout, [*chain(*parts)], choices, findings)
    sounds = Sounds(layout.root, piped, choices.allow_commands)
    files = sounds.open((draft.source for draft in chain(*parts) if draft.source), choices.jobs, findings)
    made = [make_turns(drafts, files, conventions.normalise, findings) for drafts in parts]
    if choices.alignments:
        made = with_word_times(layout, made, conventions.normalise, findings)

    homes = given_splits(layout, parts, findings)
    pairs = read_pair_logs(layout, homes, findings)
    others = other_lists([*chain(*made)], conventions.normalise, findings)
    raise_faults(findings.faults_in_order(), choices.show_all_faults)
    if not (turns := [turn for _, turn in chain(*made)]):
        raise InputError(f"the files in {layout.root} hold no turns")

    can_train = bool(pairs) or (not choices.model and any(turn.reference is not None for turn in turns))
    # A split that is given stands even if it is empty. With nothing to train, none is made.
    given: Splits = {
        split: [] for split in SPLITS if not can_train or any(p.split == split for p in layout.parts)
    }
    for turn in turns:
        given.setdefault(homes[turn.id] or ("train" if can_train else "test"), []).append(turn)
    splits = complete_splits(given, pairs, findings)
    note_overlaps(splits, findings)
    ids = {split: {turn.id for turn in own} for split, own in splits.items()}
    labelled = {split: [pair for pair in pairs if pair.first in ids[split]] for split in SPLITS}
    second = [turn for turn in others if turn.id in ids["train"]]
    notes = [f"{note}." for note in dict.fromkeys(findings.notes)]
    return Corpus(splits, labelled, second, conventions, spoken, notes, [*sounds.files, *lexicons])


def _read_parts(layout: Layout, findings: Findings) -> list[list[Draft]]:
    tables = {
        path: read_table(path, findings)
        for path in layout.beside
        if path.name in (names.DIALOGS, names.PROMPTS)
    }
    parts, known = [], set[str]()
    for part in layout.parts:
        if part.format == "log":
            parts.append(read_log(part.main, findings))
            continue
        utterances = (read_kaldi if part.format == "kaldi" else read_lhotse)(part.files, findings)
        known |= {own.id for own in utterances}
        dialogs, prompts = (
            tables.get(layout.named(name, part) or Path(), {}) for name in (names.DIALOGS, names.PROMPTS)
        )
        parts.append(in_dialogs(utterances, dialogs, prompts, findings))
    for path, rows in tables.items():
        strangers = [f"{name} at {row.place}" for name, row in rows.items() if name not in known]
        findings.count(f"Lines of {path.name} that are of no Kaldi or Lhotse utterance", strangers)
    return parts


def _language_of(
    layout: Layout, drafts: Sequence[Draft], choices: Choices, findings: Findings
) -> tuple[Conventions, language.Language, list[Path]]:
    """With the lexicon's file, if there is one."""
    if choices.model:
        conventions = Manifest.read(choices.model).conventions
        own = choose_conventions(
            LanguageSettings(language=choices.language), _texts(drafts), Findings()
        ).language
        if own != conventions.language and (choices.language or own != ENGLISH == conventions.language):
            hint = "if it is, say so with --language" if not choices.language else "train a model on it"
            raise InputError(
                f"the model is for the language {conventions.language}, and the corpus is not; {hint}"
            )
        return conventions, language.Language.read(choices.model / language.FILE), []
    path = choices.language_config or layout.named(names.SETTINGS)
    settings = LanguageSettings.read(path) if path else LanguageSettings()
    settings.language = choices.language or settings.language
    conventions, folder = (
        choose_conventions(settings, _texts(drafts), findings),
        path.parent if path else Path(),
    )
    lexicons = [folder / settings.lexicon] if settings.lexicon else []
    return conventions, choose_language(settings, folder, conventions, findings), lexicons


def _texts(drafts: Sequence[Draft]) -> Iterator[str]:
    for line in (draft.line for draft in drafts):
        if text := line.reference or line.text or (line.nbest and line.nbest[0].text):
            yield text
