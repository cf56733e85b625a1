"""The command line that every corpus's preparation script shares."""

from pathlib import Path

from voicefix.recipe.step import Step


def preparation_step(description: str | None) -> Step:
    """The build declares the corpus's files with `found_inputs`, so that others there do not count."""
    step = Step(description)
    step.parallel()
    step.option("--corpus-dir", type=lambda text: Path(text).absolute(), help="where the corpus lies")
    step.setting("--download-dir", type=Path, default=Path("download"), help="where downloads are kept")
    return step
