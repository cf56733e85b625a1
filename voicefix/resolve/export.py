"""Gather an experiment's final systems into a bundle."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from voicefix import language
from voicefix.asr.defaults import NO_MODEL
from voicefix.asr.model import MIXED
from voicefix.asr.posteriors import PosteriorStore
from voicefix.corpus import text
from voicefix.corpus.conventions import Conventions
from voicefix.recipe.stamp import STAMP_FILE, Stamp
from voicefix.resolve.bundle import FIRST_PASS_LM, FrontEnd, Manifest
from voicefix.shipped import ENGLISH


def export(data: Path, front_end: Mapping[str, Path], parts: Mapping[str, Path], output: Path) -> None:
    """`front_end` has the folders of stages 1 to 3, and `parts` the models, by their names in a bundle."""
    for name, folder in parts.items():
        shutil.copytree(folder, output / name, ignore=shutil.ignore_patterns(STAMP_FILE))
    origins = {name: "shipped" if own.is_relative_to(ENGLISH) else data.name for name, own in parts.items()}
    if (data / language.FILE).exists():
        shutil.copy(data / language.FILE, output)
    conventions = Conventions.read(data)
    default = FrontEnd() if conventions.language == text.ENGLISH else FrontEnd(asr=NO_MODEL)
    Manifest(conventions, _front_end(default, output, **front_end), origins).write(output)


def _front_end(
    settings: FrontEnd, output: Path, posteriors: Path, decode: Path, align_posteriors: Path, prosody: Path
) -> FrontEnd:
    if store := PosteriorStore.find(align_posteriors):
        settings = replace(settings, aligner=store.info.name, precision=_on_a_cpu(store))
        settings = replace(settings, f0=_options(prosody)["f0"])
    if store := PosteriorStore.find(posteriors):
        search = _options(decode)
        search.pop("lattice_beam", None)  # serving makes no lattices
        if (lm := search["lm"]) != "none":
            shutil.copyfile(decode / "lm" / "train.arpa" if lm == "train" else lm, output / FIRST_PASS_LM)
        search["lm"] = lm if lm in ("none", "train") else "given"
        settings = replace(settings, asr=store.info.name, precision=_on_a_cpu(store), **search)
    return settings


def _on_a_cpu(store: PosteriorStore) -> str:
    return "int8" if store.info.precision == MIXED else store.info.precision


def _options(folder: Path) -> dict:
    stamp = Stamp.read(folder)
    assert stamp
    return stamp.options
