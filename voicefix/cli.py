"""The `voicefix` command. Slow imports wait until the arguments are known to be good."""

import gc
import json
import logging
import os
import signal
import sys
from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.command import log, make_parser, plain_errors, positive_int
from voicefix.resolve import MOST_DIALOGS
from voicefix.shipped import ENGLISH, SCRIPTS

RESOLVE = "Read turns as lines of JSON. For each, print its text, its relation and the request to act on."
RUN = "Run the recipes in the current folder; see voicefix run --help."
COMPARE = "Tell whether the second of two takes is the more effortful, and how each word changed."
REPAIR = "Rewrite a misheard request from the turn after it. Prints one line of JSON."
STEER = "Tell whether each turn extends the request before it. Prints a line of JSON for each follow-up."
DEFAULT_PICTURE = Path("compare.png")


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        run_recipes(sys.argv[2:])
    parser = make_parser("Use the turns of a dialog to remove speech recognition errors.")
    parser.prog = "voicefix"
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("resolve", help=RESOLVE, description=RESOLVE, allow_abbrev=False)
    command.set_defaults(run=resolve)
    command.add_argument("file", nargs="?", default="-", help="a turns.jsonl; standard input by default")
    command.add_argument(
        "--model", type=Path, default=ENGLISH, help="exp/<corpus>/model, in place of the shipped one"
    )
    command.add_argument("--asr", help="a Hugging Face CTC model for audio, in place of the model's own")
    command.add_argument(
        "--most-dialogs",
        type=positive_int,
        default=MOST_DIALOGS,
        help="how many to remember at once [%(default)s]",
    )

    commands.add_parser("run", help=RUN)

    command = commands.add_parser("compare", help=COMPARE, description=COMPARE, allow_abbrev=False)
    command.set_defaults(run=compare)
    command.add_argument("first", type=Path, help="a sound file")
    command.add_argument("second", type=Path, help="the same words, or some of them, said again")
    command.add_argument("--text", help="what both takes say; without it, the words are recognised")
    command.add_argument("--model", type=Path, help="a detector from stage 4, in place of the shipped one")
    command.add_argument(
        "--plot",
        nargs="?",
        type=Path,
        const=DEFAULT_PICTURE,
        metavar="FILE",
        help=f"draw the spectrograms as PNG, PDF or SVG [{DEFAULT_PICTURE}]",
    )

    command = commands.add_parser("repair", help=REPAIR, description=REPAIR, allow_abbrev=False)
    command.set_defaults(run=repair)
    command.add_argument("first", help="the request, as it was heard")
    command.add_argument("second", help="what the user said next")
    command.add_argument(
        "--model", type=Path, help="repair_models/final from stage 5, in place of the shipped one"
    )

    command = commands.add_parser("steer", help=STEER, description=STEER, allow_abbrev=False)
    command.set_defaults(run=steer)
    command.add_argument("first", help="the request")
    command.add_argument("next", nargs="+", help="what the user said after it, turn by turn")
    command.add_argument(
        "--model", type=Path, help="steer_models/final from stage 6, in place of the shipped one"
    )

    args = parser.parse_args()
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    with plain_errors(parser.prog):
        args.run(args)


def run_recipes(options: list[str]) -> None:
    names = {"VOICEFIX_PYTHON": sys.executable, "VOICEFIX_COMMAND": "voicefix run"}
    os.execve(SCRIPTS / "run.sh", ["run.sh", *options], os.environ | names)


def resolve(args: Namespace) -> None:
    path = None if args.file == "-" else Path(args.file)
    if path and not path.exists():
        raise InputError(f"there is no file {path}")
    gc.disable()  # what is loaded now stays for good, so no collection need ever look through it
    # LightGBM imports scikit-learn if it can, which would double the wait for the first answer.
    sys.modules["sklearn"] = None  # type: ignore[assignment]
    from voicefix.resolve.resolver import Resolver
    from voicefix.resolve.stream import resolve_lines

    del sys.modules["sklearn"]
    resolver = Resolver(args.model, args.asr, args.most_dialogs)
    gc.freeze()
    gc.enable()
    try:
        faults = resolve_lines(resolver, path)
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)  # the reader has what it wanted, and a flush at exit would complain
    if faults:
        raise InputError(f"lines that got no answer: {faults}")


def compare(args: Namespace) -> None:
    if missing := next((path for path in (args.first, args.second) if not path.is_file()), None):
        raise InputError(f"there is no audio file {missing}")

    from voicefix.hyperarticulation.compare import Comparer
    from voicefix.hyperarticulation.detector import PRETRAINED
    from voicefix.report.comparison import describe

    if args.plot:
        from voicefix.report.spectrograms import check_picture_name, draw

        check_picture_name(args.plot)
    verdict = Comparer(args.model or PRETRAINED).compare(args.first, args.second, args.text)
    print(describe(verdict), flush=True)
    if args.plot:
        draw(verdict).savefig(args.plot, dpi=120)
        log.info("The picture is in %s", args.plot)


def repair(args: Namespace) -> None:
    from voicefix.repair.repairer import SHIPPED, Repairer

    print(json.dumps(vars(Repairer(args.model or SHIPPED)(args.first, args.second)), ensure_ascii=False))


def steer(args: Namespace) -> None:
    from voicefix.steer.steerer import SHIPPED, Steerer

    _, *answers = Steerer(args.model or SHIPPED).follow([args.first, *args.next])
    for answer in answers:
        print(json.dumps(vars(answer), ensure_ascii=False))
