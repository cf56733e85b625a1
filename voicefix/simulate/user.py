"""A user who reacts to what the recogniser heard: by repeating, repairing, steering or moving on."""

from dataclasses import dataclass, replace
from random import Random

from voicefix.scoring.differences import differences
from voicefix.simulate.repairs import VARIED, word_repair
from voicefix.simulate.requests import Request, Requests

# Weights of each reaction. A user also repeats what was heard rightly, as DSTC2's callers often do.
# A similar request is a new one that differs from the last in one slot.
AFTER_AN_ERROR = {"repeat": 25, "repair": 40, "steer": 10, "similar": 10, "new": 15}
AFTER_NO_ERROR = {"repeat": 30, "steer": 30, "similar": 15, "new": 25}
MOST_FOLLOW_UPS = 2  # for one request
EFFORT_AFTER_AN_ERROR, EFFORT_AFTER_NO_ERROR = 0.7, 0.15  # shares of the repeats and repairs


@dataclass(frozen=True)
class Utterance:
    text: str
    relation: str  # new, repeat, repair or steer
    request: str  # all that the user means by now
    form: str  # the relation, or which kind of repair or of new request it is
    misheard: tuple[int, ...] = ()  # the words of `text` that came out wrong in the turn before
    effortful: bool = False


class SimulatedUser:
    """`utterance` is what the user says next, and `prompt` what the assistant said before it."""

    def __init__(self, requests: Requests, random: Random) -> None:
        self._requests, self._random = requests, random
        self.prompt = "How can I help?"
        self.utterance = self._start(requests.draw(random), "new")

    def react(self, heard: str) -> None:
        said, request = self.utterance, self._request
        self.prompt = f"{request.reply}: {heard}" if heard else "Sorry, I did not catch that."
        weights = dict(AFTER_NO_ERROR if heard == said.text else AFTER_AN_ERROR)
        if said.request != request.text or not request.extension:
            del weights["steer"]  # a request has one extension at most
        if not request.similar:
            del weights["similar"]
        if said.relation == "repair":
            weights.pop("repair", None)  # its wording is no part of the request, so it is not cut down
        (reaction,) = self._random.choices(list(weights), list(weights.values()))
        self._follow_ups += 1
        if reaction == "similar":
            self.utterance = self._start(replace(request, text=request.similar, similar=""), "similar")
        elif reaction == "new" or self._follow_ups > MOST_FOLLOW_UPS:
            self.utterance = self._start(self._requests.draw(self._random), "new")
        elif reaction == "steer":
            extended = f"{said.request} {request.extension}"
            self.utterance = Utterance(request.extension, "steer", extended, "steer")
        else:
            share = EFFORT_AFTER_NO_ERROR if heard == said.text else EFFORT_AFTER_AN_ERROR
            again = self._say_again(said, heard.split(), reaction == "repair")
            self.utterance = replace(again, effortful=self._random.random() < share)

    def _start(self, request: Request, form: str) -> Utterance:
        self._request, self._follow_ups = request, 0
        return Utterance(request.text, "new", request.text, form)

    def _say_again(self, said: Utterance, heard: list[str], in_part: bool) -> Utterance:
        words = said.text.split()
        errors = [error for error in differences(words, heard) if error.end > error.start]
        if in_part and errors:
            worst = max(errors, key=lambda error: len("".join(words[error.start : error.end])))
            repair = word_repair(words, heard, worst, VARIED, self._random)
            if repair.text != said.text:
                return Utterance(repair.text, "repair", said.request, repair.form, repair.misheard)
        misheard = tuple(place for error in errors for place in range(error.start, error.end))
        return Utterance(said.text, "repeat", said.request, "repeat", misheard)
