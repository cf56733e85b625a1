"""Which stages a corpus can feed, and what it lacks for the others."""

from collections.abc import Iterator

from voicefix.corpus.text import ENGLISH
from voicefix.corpus.turn import previous_turns
from voicefix.importing.corpus import Corpus

STILL_ENGLISH = (
    "The corpus is not in English, so the default recognisers are not used. Steering's start and the"
    " wording of generated pairs are still English; see docs/languages.md."
)


def notes_on(corpus: Corpus) -> list[str]:
    return [*corpus.notes, *([] if corpus.conventions.language == ENGLISH else [STILL_ENGLISH])]


def describe_stages(corpus: Corpus, has_model: bool) -> Iterator[str]:
    turns = [turn for own in corpus.splits.values() for turn in own]
    heard = [turn for turn in turns if turn.audio]
    undecoded, unaligned = (
        sum(getattr(turn, field) is None for turn in heard) for field in ("nbest", "words")
    )
    follows = {split: any(previous_turns(own)) for split, own in corpus.splits.items()}
    lacks = {split: not any(turn.reference for turn in own) for split, own in corpus.splits.items()}

    def verdict(*needs: tuple[object, str], otherwise: str = "yes") -> str:
        return next((f"no: {reason}" for missing, reason in needs if missing), otherwise)

    audio = not heard, "there is no audio"
    references = [(lacks[split], f"{split} has no references") for split in ("train", "dev")]
    hint = "the corpus has no dialogs; utt2dialog names them for Kaldi and Lhotse data"
    has_times = any(None not in (turn.start, turn.end) for turn in turns)
    learners = {
        "4 hyperarticulation": verdict(
            (not any(follows.values()) and not any(corpus.pairs.values()) and not unaligned, hint),
            (not heard and not has_times, "there are neither audio nor turn times"),
            otherwise="yes" if heard else "from turn times only",
        ),
        "5 repair": verdict(
            *references, otherwise="yes" if follows["test"] else "on generated follow-ups only"
        ),
        "6 steer": verdict((not any(follows.values()), hint), (not follows["test"], "test has no dialogs")),
        "7 rescore": verdict(*references),
        "8 resolve": verdict((lacks["dev"], "dev has no references; --model applies an existing model")),
    }
    stages = {
        "1 decode": f"{undecoded:,} turns" if undecoded else "not needed: the corpus brings its lists",
        "2 align": verdict(
            audio, otherwise=f"{unaligned:,} turns" if unaligned else "not needed: it brings word times"
        ),
        "3 prosody": verdict(audio),
        **({"4-8": "the given model is applied"} if has_model else learners),
    }
    yield from (f"stage {name:<19}  {state}" for name, state in stages.items())
    if 0 < undecoded < len(turns) and any(turn.nbest for turn in turns):
        yield "Some turns bring lists and others are decoded here, so the results will mix two recognisers."
