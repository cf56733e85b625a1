"""report.html: one page that needs no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt

from voicefix.files import read_json
from voicefix.report.markup import Results
from voicefix.report.text import TASKS, provenance

TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".flac": "audio/flac"}
CHARTS = {  # in the page's order
    "rescore": "WERR by stage, with intervals",
    "repair": "WERR against false alarms",
    "hyperarticulation": "The detector's curve and its leading features",
    "steer": "Steering's accuracy by kind and by domain",
    "resolve": None,
}


def report_page(results: Results, drawn: Path) -> str:
    """`drawn` is from draw_report.py."""
    markdown = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link", "autolink"])
    )

    def embed(name: str) -> str:
        return (
            f"data:{TYPES[Path(name).suffix]};base64,{base64.b64encode((drawn / name).read_bytes()).decode()}"
        )

    sections = [
        {
            "name": name,
            "title": TASKS[name].TITLE,
            "chart": chart if (drawn / f"{name}.png").exists() else None,
            "tables": markdown.render("\n\n".join([TASKS[name].METHOD, *TASKS[name].blocks(results)])),
        }
        for name, chart in CHARTS.items()
        if results[name]
    ]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
    )
    return templates.get_template("report.html").render(
        read_json(drawn / "contents.json"),
        results=results,
        sections=sections,
        provenance=markdown.render("\n\n".join(provenance(results))),
        embed=embed,
    )
