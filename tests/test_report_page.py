"""report.html, in Chromium."""

import shutil
from contextlib import contextmanager

import jiwer
import pytest
from helpers import MARKUP
from playwright.sync_api import sync_playwright

from voicefix.corpus.kaldi import read_text
from voicefix.corpus.manifests import read_turns

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the path")
DRAWN = "image => image.naturalWidth > 0"


@contextmanager
def opened(exp, folder):
    """A copy, away from its experiment. It may fetch nothing, and raise no error or dialog."""
    copy, faults = shutil.copy(exp / "report.html", folder), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda own: own.url.startswith(("data:", f"file://{copy}")) or faults.append(own))
        page.goto(f"file://{copy}")
        yield page
        browser.close()
    assert not faults


def test_changed_turns_are_listed_searched_and_stay_text(resolved_experiment, tmp_path):
    exp = resolved_experiment / "exp/logs"
    before, after = (read_text(exp / f"rescore/{name}/test/text") for name in ("first_pass", "final"))
    fixed = [
        turn
        for turn in read_turns(resolved_experiment / "data/logs/test")
        if jiwer.wer(turn.reference, after[turn.id]) < jiwer.wer(turn.reference, before[turn.id])
    ]
    with opened(exp, tmp_path) as page:
        assert page.locator("#rescore img").evaluate(DRAWN)
        rows = page.locator("#changes tbody tr")
        page.select_option("#task", "rescoring")
        page.select_option("#outcome", "fixed")
        assert rows.count() == len(fixed) > 1
        page.fill("#search", fixed[-1].id.upper())
        assert rows.count() == 1 and MARKUP in rows.inner_text()
        wrong = {*before[fixed[-1].id].split()} - {*fixed[-1].reference.split()}
        assert wrong and wrong <= {*rows.locator("mark").all_inner_texts()}
        page.fill("#search", "nothing says this")
        assert rows.count() == 0


@pytest.mark.audio
def test_charts_show_and_pairs_play(mini_experiment, tmp_path):
    with opened(mini_experiment / "exp/mini", tmp_path) as page:
        for section in ("rescore", "repair", "hyperarticulation", "steer", "pairs"):
            assert page.locator(f"#{section} img").first.evaluate(DRAWN)
        page.wait_for_function("() => document.querySelector('audio').duration > 0.3")
