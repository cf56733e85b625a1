"""Table cells for the figures of `scoring.comparison.compare`."""

from voicefix.report.markup import Results, figure

HEADERS = ("WER", "WERR", "p", "Broken %")


def cells(score: Results, is_baseline: bool) -> list[str]:
    """One for each of HEADERS."""
    wer = figure(score["wer"], digits=2)
    if is_baseline:
        return [wer, "", "", ""]
    p = "" if score["p"] is None else "<0.001" if score["p"] < 0.001 else f"{score['p']:.3f}"
    return [wer, figure(score["werr"], score["werr_interval"]), p, figure(score["broken"])]
