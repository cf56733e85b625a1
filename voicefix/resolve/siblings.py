"""The hardest new requests: those that share a domain, and much wording, with the one before."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from voicefix.repair.pairs import contains
from voicefix.simulate.mishearing import Mishearer
from voicefix.steer.requests import Request

SAME_INTENT_SHARE, TERSE_SHARE, CUT_SHARE = 0.7, 0.4, 0.2
SHORTEST = 4  # words that a shortened request keeps; fewer could well be a steer
ERROR_RATES = (0, 0, 0.15, 0.3)  # for each word


class Siblings:
    def __init__(self, requests: Sequence[Request], mishear: Mishearer, random: Random) -> None:
        self._requests, self._mishear, self._random = requests, mishear, random
        self._by_intent, self._by_domain = defaultdict(list), defaultdict(list)
        for request in requests:
            self._by_intent[request.intent].append(request)
            self._by_domain[request.domain].append(request)

    def draw(self) -> tuple[str, str] | None:
        """Both turns as they were heard. None if this draw gave a repeat."""
        random = self._random
        first = random.choice(self._requests)
        alike = random.random() < SAME_INTENT_SHARE
        second = random.choice(self._by_intent[first.intent] if alike else self._by_domain[first.domain])
        one, two = self._shorten(first.text), self._shorten(second.text)
        if contains(one, two) or contains(two, one):
            return None
        rate = random.choice(ERROR_RATES)
        return self._garble(one, rate), self._garble(two, rate)

    def _shorten(self, text: str) -> str:
        """People leave out "I would like a", and recognisers stop listening too soon."""
        random, words = self._random, text.split()
        if len(words) > SHORTEST and random.random() < TERSE_SHARE:
            words = words[random.randint(1, min(4, len(words) - SHORTEST)) :]
        if len(words) > SHORTEST and random.random() < CUT_SHARE:
            words = words[: random.randrange(SHORTEST, len(words))]
        return " ".join(words)

    def _garble(self, text: str, rate: float) -> str:
        for _ in range(sum(self._random.random() < rate for _ in text.split())):
            text = self._mishear(text, self._random) or text
        return text
