"""Read a whole corpus: its parts, the lists and word times beside them, its language and its splits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from voicefix import language
from voicefix.corpus.audio import AudioFolder
from voicefix.corpus.conventions import Conventions
from voicefix.corpus.pairs import Pair
from voicefix.corpus.text import ENGLISH, Normaliser
from voicefix.corpus.turn import Turn
from voicefix.corpus.turn_line import read_list
from voicefix.errors import InputError, raise_faults
from voicefix.importing import layout as names
from voicefix.importing.alignments import Timer, Track, read_tracks
from voicefix.importing.dialogs import in_dialogs
from voicefix.importing.draft import Draft
from voicefix.importing.findings import Findings
from voicefix.importing.kaldi import read_kaldi
from voicefix.importing.layout import Layout, Part
from voicefix.importing.lhotse import read_lhotse
from voicefix.importing.lists import attach_lists
from voicefix.importing.logs import read_log
from voicefix.importing.pair_log import read_pair_logs
from voicefix.importing.sounds import Sounds
from voicefix.importing.speech import LanguageSettings, choose_conventions, choose_language
from voicefix.importing.splits import Splits, complete_splits, note_overlaps
from voicefix.importing.tables import read_table
from voicefix.importing.turns import make_turns, name_turns
from voicefix.resolve.bundle import Manifest

Made = list[tuple[Draft, Turn]]


@dataclass(frozen=True)
class Choices:
    language: str | None = None
    language_config: Path | None = None
    model: Path | None = None  # to be applied: the corpus takes its conventions, and needs no train
    acoustic_scale: float | None = None
    alignments: bool = True
    allow_commands: bool = False
    jobs: int = 1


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
        made = _with_word_times(layout, made, conventions.normalise, findings)

    homes = _given_splits(layout, parts, findings)
    pairs = read_pair_logs([path for path in layout.beside if path.name == names.PAIRS], homes, findings)
    others = {}
    for draft, turn in chain(*made):
        if draft.line.other_nbest is not None:
            with findings.at(draft.place):
                others[turn.id] = replace(
                    turn, nbest=read_list(draft.line.other_nbest, conventions.normalise)
                )
    raise_faults([*dict.fromkeys(findings.faults)])
    if not (turns := [turn for _, turn in chain(*made)]):
        raise InputError(f"the files in {layout.root} hold no turns")

    can_train = not choices.model and any(turn.reference is not None for turn in turns)
    given: Splits = defaultdict(list, {part.split: [] for part in layout.parts if part.split})
    for turn in turns:
        given[homes[turn.id] or ("train" if can_train or pairs else "test")].append(turn)
    if not can_train and not pairs:
        given |= {split: given[split] for split in ("dev", "test")}
    splits = complete_splits(given, pairs, findings)
    note_overlaps(splits, findings)
    labelled = {
        split: [p for p in pairs if p.first in ids]
        for split, own in splits.items()
        for ids in [{t.id for t in own}]
    }
    other_lists = [others[turn.id] for turn in splits["train"] if turn.id in others]
    notes = [f"{note}." for note in dict.fromkeys(findings.notes)]
    return Corpus(splits, labelled, other_lists, conventions, spoken, notes, [*sounds.files, *lexicons])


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


def _given_splits(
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


def _with_word_times(
    layout: Layout, parts: Sequence[Made], normalise: Normaliser, findings: Findings
) -> list[Made]:
    """Where a part has times, a turn that lacks them gets none: our aligner would measure differently."""
    tracks = {path: read_tracks(path, findings) for path in layout.alignments}
    timed_parts, used = [], set[str]()
    for part, made in zip(layout.parts, parts, strict=True):
        timer = Timer(
            [track for path in tracks if _may_be_of(path, part, layout) for track in tracks[path]], normalise
        )
        timed = []
        for draft, turn in made:
            with findings.at(draft.place):
                turn = timer(turn)
                if turn.audio and turn.words is None and draft.words is not None:
                    turn = timer.timed(
                        turn, Track("", "", sorted(draft.words, key=lambda w: w.start)), turn.audio.offset
                    )
            timed.append((draft, turn))
        if any(turn.words for _, turn in timed):
            findings.count(
                "Turns that the word times leave out", [t.id for _, t in timed if t.audio and t.words is None]
            )
            timed = [(draft, replace(turn, words=turn.words or ())) for draft, turn in timed]
        timed_parts.append(timed)
        used |= timer.used
    strangers = [f"{own.name} at {own.place}" for own in chain(*tracks.values()) if own.place not in used]
    findings.count("Word times of no turn with audio, which are not read", strangers)
    return timed_parts


def _may_be_of(path: Path, part: Part, layout: Layout) -> bool:
    """Two splits may give their recordings the same names."""
    split = names.split_of(str(path.parent.relative_to(layout.root)))
    return not part.split or split in (None, part.split)
