"""The options that preparing a user's corpus and validating it share."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from voicefix.recipe.command import finite_float


def declare_options(add: Callable[..., Any]) -> None:
    either = ["true", "false"]
    add("--language", help="a code such as en or de; by default English, unless the texts look otherwise")
    add(
        "--acoustic-scale",
        type=finite_float,
        help="for Kaldi's N-best costs; by default, found from the ranks",
    )
    add("--alignments", choices=either, default="true", help="use the word times that the corpus brings")
    add("--allow-commands", choices=either, default="false", help="run any command that names a recording")


def chosen_options(args: Namespace) -> dict[str, Any]:
    """The fields of Choices."""
    flags = {name: getattr(args, name) == "true" for name in ("alignments", "allow_commands")}
    others = {
        name: getattr(args, name) for name in ("language", "language_config", "model", "acoustic_scale")
    }
    return flags | others | {"jobs": args.nj}
