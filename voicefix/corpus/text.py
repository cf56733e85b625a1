"""The one normaliser for references and hypotheses. Numbers and symbols are read as English."""

import unicodedata
from functools import lru_cache

import regex
from num2words import num2words

CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
SYMBOLS = {"&": " and ", "%": " percent ", "@": " at ", "’": "'", "‘": "'", "ʼ": "'"}
LONGEST_QUANTITY = 6  # longer runs of digits are codes and phone numbers, read one by one

_NON_SPEECH = regex.compile(r"<[^<>\s]*>|\[[^\[\]]*\]")
_INTEGER = r"[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]+"
_MONEY = regex.compile(rf"([$£€])({_INTEGER})(?:\.([0-9]{{2}})(?![0-9])|(\.[0-9]+))?")
_TIME = regex.compile(r"(?<![0-9])([01]?[0-9]|2[0-4]):([0-5][0-9])(?![0-9])")
_ORDINAL = regex.compile(r"(?<![0-9])([0-9]{1,6})(?:st|nd|rd|th)\b")
_NUMBER = regex.compile(rf"({_INTEGER})(?:\.([0-9]+))?")
# Marks are part of a word: most Indic and South-East Asian vowels are marks.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'[\p{L}\p{M}\p{N}]+)*")


@lru_cache(maxsize=1 << 13)
def normalise(text: str) -> str:
    """Lower case, spoken-form words with single spaces; no punctuation, `<tags>` or `[events]`."""
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).lower()).lower()
    text = _NON_SPEECH.sub(" ", text).translate(str.maketrans(SYMBOLS))
    text = _MONEY.sub(_say_money, text)
    text = _TIME.sub(_say_time, text)
    text = _ORDINAL.sub(lambda match: f" {num2words(int(match[1]), to='ordinal')} ", text)
    text = _NUMBER.sub(_say_number, text)
    return " ".join(_WORD.findall(text))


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
