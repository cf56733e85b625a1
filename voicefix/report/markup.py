"""Tables and text for Markdown and for the terminal."""

import re
from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

Results = dict[str, Any]  # as results.json holds them


def table(
    rows: Sequence[Sequence[str]], headers: Sequence[str], text_columns: int, style: str = "pipe"
) -> str:
    alignment = ["left"] * text_columns + ["right"] * (len(headers) - text_columns)
    return tabulate(rows, headers, style, disable_numparse=True, colalign=alignment)


def figure(value: float | None, interval: Sequence[float] | None = None, digits: int = 1) -> str:
    if value is None:
        return "n/a"
    bounds = f" [{interval[0]:z.1f}, {interval[1]:z.1f}]" if interval else ""
    return f"{value:z.{digits}f}{bounds}"


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def shell_block(command: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    return f"{fence}sh\n{command}\n{fence}"


def plain(text: str) -> str:
    """Keep a user's names from being read as Markdown or HTML."""
    return re.sub(r"([\\`*<>\[\]|&]|\b_|_\b)", r"\\\1", text)
