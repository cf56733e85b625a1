"""A corpus's language: how its texts are normalised, and what replaces the English-only parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from num2words import CONVERTER_CLASSES
from pydantic import ConfigDict, Field

from voicefix.asr.phones import CONSONANTS, VOWELS
from voicefix.corpus.conventions import Conventions
from voicefix.corpus.text import ENGLISH, normalise
from voicefix.errors import InputError
from voicefix.files import read_lines
from voicefix.importing.findings import Findings
from voicefix.language import Language
from voicefix.phonetics.lexicon import is_english
from voicefix.training.config import Config

UNKNOWN = "und"  # ISO 639's code for an undetermined language
TEXTS_SAMPLED, FEWEST_WORDS = 2000, 10
# Text is English if the dictionary has most of its words; or, where names abound, if these are frequent.
IN_DICTIONARY, IN_COMMON = 0.85, 0.12
COMMON = {
    *(
        "the",
        "and",
        "you",
        "your",
        "what",
        "what's",
        "where",
        "when",
        "how",
        "this",
        "that",
        "with",
        "from",
        "for",
    ),
    *("my", "it", "please", "yes", "thanks", "said", "call", "play", "text", "find", "show", "set", "turn"),
}
# The dictionary has these too, and with them most of a short Spanish or German request.
IN_FOREIGN = 0.1
FOREIGN = {
    *(
        "de",
        "la",
        "el",
        "los",
        "las",
        "que",
        "por",
        "mi",
        "es",
        "un",
        "una",
        "al",
        "del",
        "en",
        "le",
        "les",
        "et",
        "je",
    ),
    *("du", "il", "di", "che", "der", "die", "das", "den", "und", "ist", "ich", "ein", "het", "een"),
}
FIRST_FREE_CHARACTER = 0xE000


class LanguageSettings(Config):
    """See docs/languages.md."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    language: str | None = None
    verbatim: bool = False
    spell_numbers: bool | None = None
    keep: str = ""
    apostrophes: bool = True
    words: dict[str, str] = Field(default_factory=dict)
    lexicon: str | None = None
    denials: Sequence[str] = ()
    openers: Sequence[str] = ()
    contrasts: Sequence[str] = ()


def choose_conventions(settings: LanguageSettings, texts: Iterable[str], findings: Findings) -> Conventions:
    """`texts` tell the language, if the settings do not."""
    code = re.split("[-_]", settings.language.lower())[0] if settings.language else _guess(texts, findings)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"the language has to be a code such as en or de, not {settings.language!r}")
    code = ENGLISH if code == "eng" else code
    spell_numbers = code == ENGLISH if settings.spell_numbers is None else settings.spell_numbers
    if spell_numbers and code not in CONVERTER_CLASSES:
        raise InputError(f"spell_numbers: num2words does not know the language {code}")
    words = {word.lower(): " ".join(instead.split()) for word, instead in settings.words.items()}
    return Conventions(code, settings.verbatim, spell_numbers, settings.keep, settings.apostrophes, words)


def _guess(texts: Iterable[str], findings: Findings) -> str:
    sample = (normalise(text[:1000], UNKNOWN, False) for text in islice(texts, TEXTS_SAMPLED))
    words = Counter(word for text in sample for word in text.split() if word[0].isalpha())
    known = sum(count for word, count in words.items() if is_english(word))
    common, foreign = (sum(words[word] for word in listed) for listed in (COMMON, FOREIGN))
    total = words.total()
    is_in_dictionary = known >= IN_DICTIONARY * total and foreign < IN_FOREIGN * total
    if total < FEWEST_WORDS or is_in_dictionary or common >= IN_COMMON * total:
        return ENGLISH
    findings.notes.append(
        "The texts do not look English. Name their language with --language, even if it is en"
    )
    return UNKNOWN


def choose_language(
    settings: LanguageSettings, folder: Path, conventions: Conventions, findings: Findings
) -> Language:
    """`folder` is the settings' own."""
    pronunciations = defaultdict(list)
    if settings.lexicon:
        with findings.at():
            for word, phones in _read_lexicon(folder / settings.lexicon, findings):
                pronunciations[conventions.normalise(word)].append(phones)
    cues = (settings.denials, settings.openers, settings.contrasts)
    wording = (tuple(filter(None, map(conventions.normalise, own))) for own in cues)
    return Language(conventions.language == ENGLISH, dict(pronunciations), *wording)


def _read_lexicon(path: Path, findings: Findings) -> Iterator[tuple[str, str]]:
    """As Kaldi's `lexicon.txt` or `lexiconp.txt`. Sounds are strings, so a phone gets one character."""
    arpabet, characters = {*VOWELS, *CONSONANTS}, dict[str, str]()

    def code(phone: str) -> str:
        if phone.rstrip("012") in arpabet:
            return phone.rstrip("012")
        return characters.setdefault(phone, chr(FIRST_FREE_CHARACTER + len(characters)))

    for number, line in read_lines(path):
        word, *cells = line.split()
        if phones := [code(cell) for cell in cells if not re.fullmatch(r"[0-9]*\.[0-9]+", cell)]:
            yield re.sub(r"\([0-9]+\)$", "", word), " ".join(phones)
        else:
            findings.faults.append(f"{path}:{number}: expected a word and its phones")
