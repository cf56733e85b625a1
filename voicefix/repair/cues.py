"""Read the wording around a repair: "no, I said X", "X, not Y", and words that are spelled out.

It is English, with any words that the corpus's language adds.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from voicefix import language
from voicefix.guess.splices import Reading
from voicefix.phonetics.confusions import sound_of

CUES = ("no", "said", "contrast", "spelled")
FEWEST_LETTERS = 3
SAME_WORD = 0.5  # the most normalised distance at which a word before a spelling is the word spelled

# Recognisers' usual mistakes for these words count too.
_NO = "no|nope|nah|know|sorry|oh|oops|um|uh|wait|actually|wrong"
_SAID = (
    r"(?:now )?(?:i|i've|i'd|i'm|i was|i just)"
    r" (?:said|sad|say|saying|meant|mean|ment|asked for)(?: to say)?"
    r"|make (?:that|it)|(?:it|that) should (?:be|say)"
)
_NOT = "(?:and )?(?:not|knot)|instead of|rather than"
_NOT_FIRST = re.compile(
    rf"(?:not|i didn'?t say|i did not say) (?P<wrong>.+?) (?:{_SAID}|but|it'?s) (?P<right>.+)"
)
_SPELLED = re.compile(r"(?:^| )(?:(?:it'?s|it is|that'?s|that is) )?sp[aeo]ll?(?:ed|t|d)(?: |$)")
_AS_IN = re.compile(r"\b([a-z]) (?:as in|for) \1\w+")
_DOUBLE = re.compile(r"\bdouble ([a-z])\b")
_LETTER_NAMES = {
    name: names[0]
    for line in [
        "a ay",
        " b be bee",
        " c see sea",
        " d de dee",
        " e ee",
        " f ef eff",
        " g gee",
        " h aitch",
        " i eye",
        " j jay",
        " k kay",
        " l el ell",
        " m em",
        " n en and",
        " o oh",
        " p pe pee",
        " q cue queue",
        " r are ar our",
        " s es ess",
        " t te tea tee",
        " u you",
        " v ve vee",
        " w",
        " x ex",
        " y why",
        " z zed zee",
    ]
    for names in [line.split()]
    for name in names
}


@language.cached(1)
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For an opener, and for "X, not Y"."""
    own = language.current()
    no, said, contrast = (
        "|".join([*map(re.escape, added), english])
        for english, added in ((_NO, own.denials), (_SAID, own.openers), (_NOT, own.contrasts))
    )
    opener = rf"(?:(?P<no>(?:(?:{no}) )+)(?:(?:it'?s|it is|that'?s) )?)?(?P<said>(?:{said}) )?(?P<rest>.+)"
    return re.compile(opener), re.compile(rf"(?P<right>.+?) (?:{contrast}) (?P<wrong>.+)")


@language.cached(1 << 14)
def read_cues(text: str) -> tuple[Reading, ...]:
    """The text as it stands, then each way to read it as a repair. Any cue may also be part of a request."""
    readings, (opening, not_last) = [Reading(text)], _patterns()
    if (opener := opening.fullmatch(text)) and (opener["no"] or opener["said"]):
        text = opener["rest"]
        readings.append(Reading(text, "said" if opener["said"] else "no"))
    if contrast := _NOT_FIRST.fullmatch(text) or not_last.fullmatch(text):
        readings.append(Reading(contrast["right"], "contrast", contrast["wrong"]))
    elif text.startswith("not "):  # "not Y, X" has only a pause between the two
        words = text.split()
        for cut in range(2, min(len(words), 5)):
            readings.append(Reading(" ".join(words[cut:]), "contrast", " ".join(words[1:cut])))
    readings += [Reading(word, "spelled") for word in _spellings(text) if word]
    return tuple(dict.fromkeys(readings))


def _spellings(text: str) -> Iterator[str]:
    announced, *rest = _SPELLED.split(text, maxsplit=1)
    words = _DOUBLE.sub(r"\1 \1", _AS_IN.sub(r"\1", " ".join([announced, *rest]))).split()
    start = 0
    for is_letters, group in groupby(words, _LETTER_NAMES.__contains__):
        run = list(group)
        # At either end, "and" or "you" is more likely a word than a letter.
        for first, last in {(0, len(run)): 0, _bare_letters(run): 0} if is_letters else ():
            letters = run[first:last]
            if len(letters) >= FEWEST_LETTERS and sum(len(name) == 1 for name in letters) >= 2:
                word = "".join(_LETTER_NAMES[name] for name in letters)
                before = _without_last_try(words[: start + first], word)
                yield " ".join([*before, word, *words[start + last :]])
                yield " ".join(words[: start + first])  # the letters may be misheard, and the word not
        start += len(run)
    if rest:
        yield announced


def _bare_letters(run: list[str]) -> tuple[int, int]:
    places = [place for place, name in enumerate(run) if len(name) == 1]
    return (places[0], places[-1] + 1) if places else (0, 0)


def _without_last_try(words: list[str], spelled: str) -> list[str]:
    """People say a word and then spell it, and the recogniser may have heard it as two."""
    distances = {
        count: min(
            Levenshtein.normalized_distance(unit("".join(words[-count:])), unit(spelled))
            for unit in (str, sound_of)
        )
        for count in (1, 2)
    }
    count = min(distances, key=distances.__getitem__)
    return words[:-count] if distances[count] <= SAME_WORD else words
