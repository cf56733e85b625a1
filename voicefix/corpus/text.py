"""The one normaliser for references and hypotheses. By default, numbers and symbols are read as English."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Final

import regex
from num2words import num2words

ENGLISH = "en"
CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
SYMBOLS = str.maketrans({"&": " and ", "%": " percent ", "@": " at "})
APOSTROPHES = str.maketrans("’‘ʼ", "'''")
LONGEST_QUANTITY = 6  # longer runs of digits are codes and phone numbers, read one by one

_NON_SPEECH = regex.compile(r"<[^<>\s]*>|\[[^\[\]]*\]")
_INTEGER = r"[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]+"
_MONEY = regex.compile(rf"([$£€])({_INTEGER})(?:\.([0-9]{{2}})(?![0-9])|(\.[0-9]+))?")
_TIME = regex.compile(r"(?<![0-9])([01]?[0-9]|2[0-4]):([0-5][0-9])(?![0-9])")
_ORDINAL = regex.compile(r"(?<![0-9])([0-9]{1,6})(?:st|nd|rd|th)\b")
_NUMBER = regex.compile(rf"({_INTEGER})(?:\.([0-9]+))?")
_WHOLE_NUMBER = regex.compile(r"(?<![0-9][.,:]?)(?:0|[1-9][0-9]{0,5})(?![.,:]?[0-9])")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")

Normaliser = Callable[[str], str]


@lru_cache(maxsize=1 << 13)
def normalise(text: str, language: str = ENGLISH, spell_numbers: bool = True, keep: str = "") -> str:
    """Lower case, spoken-form words with single spaces; no punctuation, `<tags>` or `[events]`.

    The characters in `keep` count as letters.
    """
    if language in ("tr", "az"):
        text = unicodedata.normalize("NFC", text).replace("İ", "i").replace("I", "ı")
    # NFKC folds ligatures and wide letters, but would take a vowel of Thai apart.
    form: Final = "NFKC" if language in (ENGLISH, "ja", "zh") else "NFC"
    text = unicodedata.normalize(form, unicodedata.normalize(form, text).lower()).lower()
    text = _NON_SPEECH.sub(" ", text).translate(APOSTROPHES)
    in_english = language == ENGLISH and spell_numbers
    if in_english:
        text = _say_in_english(text)
    elif spell_numbers:
        text = _WHOLE_NUMBER.sub(lambda match: f" {num2words(int(match[0]), lang=language).lower()} ", text)
    if language != ENGLISH:
        text = _UNSPACED.sub(r" \g<0> ", text)
    return " ".join(_word_pattern(in_english, keep).findall(text))


@cache
def _word_pattern(in_english: bool, keep: str) -> regex.Pattern[str]:
    # Marks are part of a word: most Indic and South-East Asian vowels are marks.
    letters = rf"[\p{{L}}\p{{M}}\p{{N}}{regex.escape(keep)}]+"
    if in_english:
        return regex.compile(rf"{letters}(?:'{letters})*")
    # What is not read out stays as it is written.
    return regex.compile(rf"{letters}(?:(?:['\u200c\u200d]|(?<=\d)[.,:](?=\d)){letters})*|[\p{{Sc}}%&@]")


def _say_in_english(text: str) -> str:
    text = _MONEY.sub(_say_money, text.translate(SYMBOLS))
    text = _TIME.sub(_say_time, text)
    text = _ORDINAL.sub(lambda match: f" {num2words(int(match[1]), to='ordinal')} ", text)
    return _NUMBER.sub(_say_number, text)


def _say_digits(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)


def _say_integer(digits: str) -> str:
    if "," not in digits and (len(digits) > LONGEST_QUANTITY or digits.startswith("0")):
        return _say_digits(digits)
    return str(num2words(int(digits.replace(",", "")))).replace(" and ", " ")


def _say_number(match: regex.Match[str]) -> str:
    fraction = f" point {_say_digits(match[2])}" if match[2] else ""
    return f" {_say_integer(match[1])}{fraction} "


def _say_money(match: regex.Match[str]) -> str:
    symbol, whole, cents, fraction = match.groups("")
    unit = CURRENCIES[symbol] + ("" if whole == "1" and not fraction else "s")
    return f" {whole}{fraction} {unit} {cents.lstrip('0')} "


def _say_time(match: regex.Match[str]) -> str:
    hour, minute = int(match[1]), int(match[2])
    return f" {hour} {'' if minute == 0 else f'oh {minute}' if minute < 10 else minute} "
