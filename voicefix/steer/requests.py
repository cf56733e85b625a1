"""Written requests with their slots, and the places where a user might stop in them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from voicefix.corpus.parse_tree import Node, read_brackets, spoken
from voicefix.corpus.written import Written

LONGEST_LINK = 3  # words between a complete request and the slot that extends it: "if i leave"
ENDING_SHARE = 0.04  # words are complete if this share of the intent's requests that reach them end there
TAKEN_SHARE = 0.1  # see Stock.takes
LONGEST_ENDING = 5


class Slot(NamedTuple):
    label: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    domain: str
    intent: str
    slots: tuple[Slot, ...]  # those at the top of its tree


class Extension(NamedTuple):
    request: Request
    stem: str  # a complete request
    addition: str  # a further slot, with the words that lead to it
    slot: Slot


def from_written(written: Written) -> Request:
    """A slot that starts or ends inside a word, as in "[tomorrow]'s", is left out."""
    tree, words = read_brackets(written.parse), written.text.split()
    slots, tokens = [], list[str]()
    for child in tree.children:
        if isinstance(child, Node):
            before, through = spoken(tokens).split(), spoken([*tokens, *child.tokens]).split()
            if len(before) < len(through) and all(own == words[: len(own)] for own in (before, through)):
                slots.append(Slot(child.label, len(before), len(through)))
        tokens += child.tokens if isinstance(child, Node) else [child]
    return Request(written.text, written.domain, tree.label, tuple(slots))


class Stock:
    """One split's requests, with what they show about where requests end and which slots an intent takes."""

    def __init__(self, requests: Sequence[Request], known: Stock | None = None) -> None:
        """The slots that `known` shows an intent to take count too."""
        self.requests, self._known = requests, known
        self.by_domain = defaultdict(list)
        reached, ended = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        for request in requests:
            self.by_domain[request.domain].append(request)
            contexts = _contexts(request)
            reached.update(contexts.values())
            ended[contexts[max(contexts)]] += 1
        self._complete = {own for own, count in ended.items() if count >= ENDING_SHARE * reached[own]}
        self.extensions = [extension for request in requests for extension in self._extensions(request)]
        stems = {(extension.request.text, extension.stem) for extension in self.extensions}
        self.cuts = [(r, places) for r in requests if (places := [*_cuts(r, stems)])]
        self._taken = self._slots_taken()

    def takes(self, intent: str, slot: str) -> bool:
        """Also if a tenth of the slot's wordings end requests of that intent under another name, or none.

        "At five" is a departure time after one request and a plain time after another, so without this some
        true steers would be labelled as fragments.
        """
        return (intent, slot) in self._taken or bool(self._known and self._known.takes(intent, slot))

    def _extensions(self, request: Request) -> Iterator[Extension]:
        words, previous_end = request.text.split(), 1
        complete = {place for place, context in _contexts(request).items() if context in self._complete}
        for slot in request.slots:
            links = range(max(previous_end, slot.start - LONGEST_LINK), slot.start + 1)
            if (cut := max(complete.intersection(links), default=0)) and slot.end in {*complete, len(words)}:
                yield Extension(request, " ".join(words[:cut]), " ".join(words[cut : slot.end]), slot)
            previous_end = slot.end

    def _slots_taken(self) -> set[tuple[str, str]]:
        taken = {(request.intent, slot.label) for request in self.requests for slot in request.slots}
        intents_ending = defaultdict(set)
        for request in self.requests:
            words = request.text.split()
            for start in range(max(1, len(words) - LONGEST_ENDING), len(words)):
                intents_ending[" ".join(words[start:])].add(request.intent)
        wordings = Counter(extension.slot.label for extension in self.extensions)
        shared = Counter(
            (intent, extension.slot.label)
            for extension in self.extensions
            for intent in intents_ending.get(extension.addition, ())
        )
        return taken | {pair for pair, count in shared.items() if count >= TAKEN_SHARE * wordings[pair[1]]}


def _contexts(request: Request) -> dict[int, tuple[str, ...]]:
    """For each length of prefix that ends outside a slot: the intent, and its last two words or slots."""
    words, slots = request.text.split(), {slot.start: slot for slot in request.slots}
    contexts: dict[int, tuple[str, ...]] = {}
    place, last = 0, ""
    while place < len(words):
        symbol, place = (
            (slots[place].label, slots[place].end) if place in slots else (words[place], place + 1)
        )
        contexts[place], last = (request.intent, last, symbol), symbol
    return contexts


def _cuts(request: Request, stems: set[tuple[str, str]]) -> Iterator[int]:
    """Before or inside a slot, where that does not make an extension."""
    words = request.text.split()
    for slot in request.slots:
        for place in range(max(1, slot.start), slot.end):
            if (request.text, " ".join(words[:place])) not in stems:
                yield place
