"""A user who reacts to what the recogniser heard: by repeating, repairing, steering or moving on."""

from dataclasses import dataclass, replace
from random import Random

from rapidfuzz.distance import Levenshtein

from voicefix.simulate.requests import RequestGrammar

# Weights of each reaction. A user also repeats what was heard rightly, as DSTC2's callers often do.
AFTER_AN_ERROR = {"repeat": 35, "repair": 30, "steer": 10, "new": 25}
AFTER_NO_ERROR = {"repeat": 30, "steer": 35, "new": 35}
MOST_FOLLOW_UPS = 2  # for one request
CONTEXT_WORDS = {0: 60, 1: 30, 2: 10}  # said again before the misheard ones, with weights
OPENER_SHARE = 0.25
EFFORT_AFTER_AN_ERROR, EFFORT_AFTER_NO_ERROR = 0.7, 0.15  # shares of the repeats and repairs


@dataclass(frozen=True)
class Utterance:
    text: str
    relation: str  # new, repeat, repair or steer
    request: str  # all that the user means by now
    misheard: tuple[int, ...] = ()  # the words of `text` that came out wrong in the turn before
    effortful: bool = False


class SimulatedUser:
    """`utterance` is what the user says next, and `prompt` what the assistant said before it."""

    def __init__(self, grammar: RequestGrammar, random: Random) -> None:
        self._grammar, self._random = grammar, random
        self.prompt = "How can I help?"
        self.utterance = self._start_request()

    def react(self, heard: str) -> None:
        said = self.utterance
        self.prompt = f"{self._request.reply}: {heard}" if heard else "Sorry, I did not catch that."
        weights = dict(AFTER_NO_ERROR if heard == said.text else AFTER_AN_ERROR)
        if said.request != self._request.text:
            del weights["steer"]  # its one extension is spent
        (reaction,) = self._random.choices(list(weights), list(weights.values()))
        self._follow_ups += 1
        if reaction == "new" or self._follow_ups > MOST_FOLLOW_UPS:
            self.utterance = self._start_request()
        elif reaction == "steer":
            extension = self._request.extension
            self.utterance = Utterance(extension, "steer", f"{said.request} {extension}")
        else:
            again = self._say_again(said, misheard_words(said.text, heard), reaction == "repair")
            share = EFFORT_AFTER_NO_ERROR if heard == said.text else EFFORT_AFTER_AN_ERROR
            self.utterance = replace(again, effortful=self._random.random() < share)

    def _start_request(self) -> Utterance:
        self._request = self._grammar.draw(self._random)
        self._follow_ups = 0
        return Utterance(self._request.text, "new", self._request.text)

    def _say_again(self, said: Utterance, misheard: list[int], in_part: bool) -> Utterance:
        words = said.text.split()
        # A repair is not cut down further, since its opener is no part of the request.
        if in_part and misheard and said.relation != "repair":
            (context,) = self._random.choices(list(CONTEXT_WORDS), list(CONTEXT_WORDS.values()))
            start, end = max(0, misheard[0] - context), misheard[-1] + 1
            if end - start < len(words):
                opens = self._random.random() < OPENER_SHARE
                opener = self._random.choice(self._grammar.repair_openers).split() if opens else []
                places = tuple(len(opener) + index - start for index in misheard)
                return Utterance(" ".join(opener + words[start:end]), "repair", said.request, places)
        return Utterance(said.text, "repeat", said.request, tuple(misheard))


def misheard_words(said: str, heard: str) -> list[int]:
    edits = Levenshtein.editops(said.split(), heard.split())
    return [edit.src_pos for edit in edits if edit.tag != "insert"]
