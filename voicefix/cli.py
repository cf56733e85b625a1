"""The `voicefix` command. Slow imports wait until the arguments are known to be good."""

import json
import logging
from argparse import Namespace
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.command import log, make_parser, plain_errors

COMPARE = "Tell whether the second of two takes is the more effortful, and how each word changed."
REPAIR = "Rewrite a misheard request from the turn after it. Prints one line of JSON."
STEER = "Tell whether each turn extends the request before it. Prints a line of JSON for each follow-up."
DEFAULT_PICTURE = Path("compare.png")


def main() -> None:
    parser = make_parser("Use the turns of a dialog to remove speech recognition errors.")
    parser.prog = "voicefix"
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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
    command.add_argument("--model", type=Path, required=True, help="from stage 5: repair_models/final")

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
    from voicefix.repair.repairer import Repairer

    print(json.dumps(vars(Repairer(args.model)(args.first, args.second)), ensure_ascii=False))


def steer(args: Namespace) -> None:
    from voicefix.steer.steerer import SHIPPED, Steerer

    _, *answers = Steerer(args.model or SHIPPED).follow([args.first, *args.next])
    for answer in answers:
        print(json.dumps(vars(answer), ensure_ascii=False))
