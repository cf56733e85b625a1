"""Say recorded words again: plainly, with more effort throughout, or with stress on some of them.

Every take varies as a person's takes do, so a difference alone does not mark effort. Speakers favour
different cues: some only slow down, and some only raise their voice. So a take has a style, and each of
its cues' strengths is drawn apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from voicefix.asr.phones import VOWELS
from voicefix.corpus.audio import Samples
from voicefix.corpus.turn import Word
from voicefix.simulate.vocoder import FRAME, Changes, Track, Vocoder

# Standard deviations of a plain take: of the whole, and of a wander from syllable to syllable.
VARIATION = {
    "log_stretch": (0.05, 0.10),
    "semitones": (0.7, 0.7),
    "log_range": (0.12, 0.0),
    "decibels": (0.0, 1.5),
    "tilt": (0.5, 0.5),
    "log_formants": (0.01, 0.015),
}
WANDER_SECONDS = 0.1
STRAY_PAUSE_SHARE = 0.05  # of the gaps between words

# The range of each cue. The stretch is that of vowels.
STRESS = {
    "log_stretch": (0.15, 0.6),
    "semitones": (0.5, 3.5),
    "log_range": (0.1, 0.5),
    "decibels": (1.5, 6.0),
    "tilt": (0.5, 2.5),
    "log_formants": (0.0, 0.03),
}
OVERALL_EFFORT = {
    "log_stretch": (0.0, 0.5),
    "semitones": (0.5, 5.0),
    "log_range": (0.0, 0.4),
    "decibels": (1.5, 6.0),
    "tilt": (0.3, 2.5),
    "log_formants": (0.0, 0.04),
}
TIMING, VOICE = ["log_stretch"], ["semitones", "log_range", "decibels", "tilt", "log_formants"]
# The cues of a style, and where in its range each begins: one that stands alone has to be strong.
STYLES = ((TIMING + VOICE, 0.0), (TIMING, 0.6), (VOICE, 0.2))
STYLE_SHARES = (0.55, 0.3, 0.15)
CONSONANT_STRETCH = 0.4  # as a share of the vowels'
STRESS_PAUSE_SHARE = 0.5
PAUSE_SECONDS = (0.06, 0.3)
EDGE_SECONDS = 0.02  # a cue fades in and out


@dataclass(frozen=True)
class Effort:
    words: Sequence[Word]
    phones: Sequence[Word] | None
    overall: bool = False
    stressed: Sequence[int] = ()  # places in `words`


def retake(
    vocoder: Vocoder, effort: Effort, random: np.random.Generator
) -> tuple[Samples, list[tuple[float, float]]]:
    """The new take, and when its stressed words start and end."""
    changes = Changes.none(len(vocoder.times))
    for name, (of_whole, of_wander) in VARIATION.items():
        wander = gaussian_filter1d(random.standard_normal(len(vocoder.times)), WANDER_SECONDS / FRAME)
        wander *= np.sqrt(2 * np.sqrt(np.pi) * WANDER_SECONDS / FRAME)  # back to a deviation of 1
        getattr(changes, name)[:] = random.normal(0, of_whole) + of_wander * wander

    stressed = [effort.words[place] for place in effort.stressed]
    vowels = _inside(vocoder.times, [p for p in effort.phones or () if p.text in VOWELS] or effort.words)
    style = STYLES[random.choice(len(STYLES), p=STYLE_SHARES)]
    for ranges, words in ((OVERALL_EFFORT, effort.words if effort.overall else ()), (STRESS, stressed)):
        _add_cues(changes, _draw_strengths(ranges, *style, random), _inside(vocoder.times, words), vowels)
    for place, word in enumerate(effort.words[1:], 1):
        opens_stress = place in effort.stressed and place - 1 not in effort.stressed
        if random.random() < (STRESS_PAUSE_SHARE if opens_stress else STRAY_PAUSE_SHARE):
            changes.pause[min(round(word.start / FRAME), len(changes.pause) - 1)] = random.uniform(
                *PAUSE_SECONDS
            )

    starts = changes.new_times([word.start for word in stressed], after_pause=True)
    ends = changes.new_times([word.end for word in stressed], after_pause=False)
    return vocoder.render(changes), list(zip(starts, ends, strict=True))


def _inside(times: Track, spans: Sequence[Word]) -> Track:
    inside = np.zeros(len(times))
    for span in spans:
        inside[(span.start <= times) & (times < span.end)] = 1
    return inside


def _draw_strengths(
    ranges: dict[str, tuple[float, float]], cues: Sequence[str], least: float, random: np.random.Generator
) -> dict[str, float]:
    return {cue: float(np.interp(random.uniform(least, 1), [0, 1], ranges[cue])) for cue in cues}


def _add_cues(changes: Changes, strengths: dict[str, float], where: Track, vowels: Track) -> None:
    faded = gaussian_filter1d(where, EDGE_SECONDS / FRAME)
    for name, strength in strengths.items():
        shape = where * np.maximum(vowels, CONSONANT_STRETCH) if name == "log_stretch" else faded
        getattr(changes, name)[:] += strength * shape
