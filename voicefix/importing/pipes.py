"""Commands that write a recording, as in `wav.scp`.

A corpus may come from anyone, so by default only plain conversions run. sox and ffmpeg can also overwrite
files, open addresses and start programs, so their arguments are checked as well as their names.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

from voicefix.errors import InputError

STREAMS = ("-", "pipe:", "pipe:0", "pipe:1", "/dev/stdin", "/dev/stdout")
SOX_EFFECTS = {
    *("rate", "remix", "channels", "trim", "pad", "speed", "tempo", "pitch", "gain", "vol", "norm", "dither"),
    *("highpass", "lowpass", "bandpass", "sinc", "reverb", "fade"),
}
FFMPEG_FILTERS = r"(?:(?:pan|aresample|volume|atempo|highpass|lowpass|channelmap)=[^,;\[\]]*,?)+"
# A program that stops reading early, as `sox ... trim` does, ends the one before it with 141.
CHECK_ALL = 'for status in "${PIPESTATUS[@]}"; do ((status == 0 || status == 141)) || exit "$status"; done'


def words_of(command: str) -> list[str]:
    reader = shlex.shlex(re.sub(r"\s2> ?/dev/null\b", " ", command), posix=True, punctuation_chars=True)
    reader.whitespace_split, reader.commenters = True, ""
    try:
        return [*reader]
    except ValueError as error:
        raise InputError(f"the command cannot be read: {error}") from None


def run_pipe(command: str, folder: Path, corpus: Path, allow_any: bool, target: Path) -> None:
    """Run it in `folder`, and write its output to `target`."""
    line = command if allow_any else _as_plain_conversion(command, folder, corpus)
    with target.open("wb") as output:
        result = subprocess.run(
            ["bash", "-c", f"{line}\n{CHECK_ALL}"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"SOX_OPTS": "-R"},  # or it would dither differently on each run
        )
    if result.returncode:
        said = " / ".join([*filter(str.strip, result.stderr.decode(errors="replace").splitlines())][-3:])
        raise InputError(f"`{command}` failed with status {result.returncode}: {said[-400:]}")


def _as_plain_conversion(command: str, folder: Path, corpus: Path) -> str:
    steps = []
    for is_bar, group in groupby(words_of(command), "|".__eq__):
        if not is_bar:
            program, *arguments = group
            is_plain = PROGRAMS.get(Path(program).name)
            is_shell = any(re.fullmatch(r"[();<>|&]+", argument) for argument in arguments)
            if not is_plain or is_shell or not is_plain(arguments):
                raise InputError(
                    f"`{command}` is not a plain conversion by sox, flac, sph2pipe or ffmpeg;"
                    " if you trust the corpus, run it with --allow-commands true"
                )
            steps.append(shlex.join([_locate(program, folder, corpus), *arguments]))
    return " | ".join(steps)


def _locate(program: str, folder: Path, corpus: Path) -> str:
    """A Kaldi checkout's own sph2pipe will do, but not a program that came with the corpus."""
    given = (folder / program).resolve()
    is_trusted = given.name == Path(program).name and not given.is_relative_to(corpus.resolve())
    if "/" in program and is_trusted and shutil.which(given):
        return str(given)
    if found := shutil.which(Path(program).name):
        return found
    raise InputError(f"the program {Path(program).name} is not installed")


def _operands(arguments: Sequence[str], flags: str, valued: str) -> tuple[list[str], list[tuple[str, str]]]:
    """What is left without the options that match, and those of them that take a value."""
    operands, values, rest = [], [], iter(arguments)
    for argument in rest:
        if re.fullmatch(valued, argument):
            values.append((argument, next(rest, "")))
        elif not re.fullmatch(flags, argument):
            operands.append(argument)
    return operands, values


def _is_input(name: str) -> bool:
    """Not an option, a command, an address, a playlist, or a bare word such as one of sox's effects."""
    return name in STREAMS or not re.search(r"^[-|]|^[\w+.,-]+:|\.(m3u8?|pls)$|^[^./]*$", name, re.IGNORECASE)


def _is_plain_sox(arguments: Sequence[str]) -> bool:
    if "-" not in arguments:
        return False
    last = len(arguments) - 1 - arguments[::-1].index("-")
    flags = (
        r"-[qRDGmMLBx]|-V\d?|-[rbc]\d+k?|-t[a-z0-9]+|--(norm|guard|no-dither|ignore-length|no-show-progress)"
    )
    flags += r"|--(type|rate|bits|channels|encoding|endian)=[\w.-]+"
    inputs, _ = _operands(arguments[:last], flags, r"-[trbcevC]|--(type|rate|bits|channels|encoding|endian)")
    effects = arguments[last + 1 :]
    are_known = all(
        own in SOX_EFFECTS or re.fullmatch(r"-[a-zA-Z]|[-=+]?[\d.][\d.,:a-zA-Z-]*", own) for own in effects
    )
    return bool(inputs) and all(map(_is_input, inputs)) and are_known and {*effects[:1]} <= SOX_EFFECTS


def _is_plain_flac(arguments: Sequence[str]) -> bool:
    flags = r"-[cdsfF]+|--(stdout|decode|silent|totally-silent|force|(skip|until)=[-+\d.:]+)"
    inputs, _ = _operands(arguments, flags, "(?!)")
    return any(re.fullmatch(r"-[dsfF]*c[dsfF]*|--stdout", own) for own in arguments) and all(
        map(_is_input, inputs)
    )


def _is_plain_sph2pipe(arguments: Sequence[str]) -> bool:
    inputs, _ = _operands(arguments, "-[pua]", "-[fctsh]")
    return len(inputs) == 1 and _is_input(inputs[0])  # a second would be written


def _is_plain_ffmpeg(arguments: Sequence[str]) -> bool:
    valued = "-(i|f|ar|ac|ss|t|to|acodec|c:a|codec:a|sample_fmt|ab|b:a|af|map|map_channel|threads|v|loglevel)"
    outputs, values = _operands(arguments, "-(y|n|vn|nostdin|nostats|hide_banner|bitexact)", valued)
    checks: dict[str, Callable[[str], object]] = {
        "-i": _is_input,
        "-f": re.compile(r"wav|flac|mp3|ogg|nistsphere|[suf]\d+(le|be)?|alaw|mulaw").fullmatch,
        "-af": re.compile(FFMPEG_FILTERS).fullmatch,
    }
    return {*outputs} <= {*STREAMS} and all(checks[name](value) for name, value in values if name in checks)


PROGRAMS = {
    "sox": _is_plain_sox,
    "flac": _is_plain_flac,
    "sph2pipe": _is_plain_sph2pipe,
    "ffmpeg": _is_plain_ffmpeg,
}
