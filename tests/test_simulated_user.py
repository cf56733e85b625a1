from collections import Counter
from random import Random

from helpers import ROOT

from voicefix.simulate.requests import RequestGrammar
from voicefix.simulate.user import SimulatedUser

REQUESTS = ROOT / "local/mini/requests.yaml"


def words_of(split):
    grammar, random = RequestGrammar(REQUESTS, split), Random(0)
    return {word for _ in range(5000) for word in grammar.draw(random).text.split()}


def reactions(hear):
    grammar = RequestGrammar(REQUESTS, "train")
    for seed in range(300):
        user = SimulatedUser(grammar, Random(seed))
        said = user.utterance
        user.react(hear(said.text))
        yield said, user.utterance


def test_test_has_names_and_phrasings_that_train_and_dev_lack():
    assert {"okafor", "connect", "forecast"} <= words_of("test") - words_of("train") - words_of("dev")


def test_a_rightly_heard_user_repeats_steers_or_moves_on():
    assert Counter(after.relation for _, after in reactions(str)).keys() == {"repeat", "steer", "new"}
    for before, after in reactions(str):
        if after.relation == "steer":
            assert after.request == f"{before.text} {after.text}"


def test_a_repair_holds_the_misheard_word():
    pairs = [pair for pair in reactions(lambda text: text + "x") if pair[1].relation == "repair"]
    assert {after.form for _, after in pairs} == {"bare", "opener", "contrast", "spelled"}
    for before, after in pairs:
        word = before.text.split()[-1]
        if after.form == "spelled":
            assert " ".join(word) in after.text
        else:
            assert [after.text.split()[place] for place in after.misheard] == [word]
        assert after.request == before.text != after.text


def test_a_similar_request_is_a_new_one():
    similar = [pair for pair in reactions(str) if pair[1].form == "similar"]
    assert len(similar) > 20
    assert all(
        after.relation == "new" and after.request == after.text != before.text for before, after in similar
    )
