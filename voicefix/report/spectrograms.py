"""The paper's Figure 1: two takes' spectrograms, with their pitch and word boundaries."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from scipy.signal import ShortTimeFFT

from voicefix.corpus.audio import SAMPLE_RATE
from voicefix.errors import InputError
from voicefix.hyperarticulation.compare import Recording, Verdict
from voicefix.prosody.frames import track_f0, without_slips
from voicefix.prosody.names import STEP
from voicefix.report.comparison import headline

WIDEBAND = ShortTimeFFT.from_window("hann", SAMPLE_RATE, nperseg=128, noverlap=96, mfft=256)
TOP_KHZ, RANGE_DB, MARGIN_SECONDS = 5.0, 55.0, 0.15
PITCH_COLOUR, WORD_COLOUR = "#0072b2", "#d55e00"


def check_picture_name(path: Path) -> None:
    if path.suffix.lower().removeprefix(".") not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"cannot draw to {path}; name a .png, .pdf or .svg file")


def draw(verdict: Verdict) -> Figure:
    """Both takes share their scales, so that a longer or higher word looks it."""
    takes = {"First": verdict.first, "Second": verdict.second}
    spans = [_speech_span(recording) for recording in takes.values()]
    pitches = [without_slips(track_f0(recording.samples)) for recording in takes.values()]
    seconds = max(end - start for start, end in spans)
    top_pitch = 1.2 * np.nanpercentile(np.concatenate([*pitches, [200.0]]), 99)

    figure = Figure(figsize=(float(np.clip(2.5 * seconds, 10, 40)), 6.5), layout="constrained")
    figure.suptitle(headline(verdict))
    panels = figure.subplots(2)
    for axes, (name, recording), (start, _), pitch in zip(panels, takes.items(), spans, pitches, strict=True):
        _draw_spectrogram(axes, recording)
        _draw_words(axes, recording)
        axes.set_title(f"{name}: {recording.path.name}", loc="left", pad=20, parse_math=False)
        axes.set(xlim=(start, start + seconds), ylim=(0, TOP_KHZ), ylabel="Frequency (kHz)")
        pitch_axes = axes.twinx()
        pitch_axes.plot((np.arange(len(pitch)) + 0.5) * STEP, pitch, ".", color=PITCH_COLOUR, markersize=5)
        pitch_axes.set_ylim(0, top_pitch)
        pitch_axes.set_ylabel("Pitch (Hz)", color=PITCH_COLOUR)
    panels[-1].set_xlabel("Time (s)")
    return figure


def _speech_span(recording: Recording) -> tuple[float, float]:
    words = recording.take.words
    if not words:
        return 0.0, len(recording.samples) / SAMPLE_RATE
    return max(0.0, words[0].start - MARGIN_SECONDS), words[-1].end + MARGIN_SECONDS


def _draw_spectrogram(axes: Axes, recording: Recording) -> None:
    samples = np.pad(recording.samples, (0, WIDEBAND.m_num))
    decibels = 10 * np.log10(WIDEBAND.spectrogram(np.diff(samples)) + 1e-12)  # pre-emphasis shows formants
    start, end, low, high = WIDEBAND.extent(len(samples) - 1)
    top = max(decibels.max(), -RANGE_DB)  # silence stays white
    extent = (start, end, low / 1000, high / 1000)
    axes.imshow(
        decibels, "Greys", vmin=top - RANGE_DB, vmax=top, origin="lower", aspect="auto", extent=extent
    )


def _draw_words(axes: Axes, recording: Recording) -> None:
    for word in recording.take.words:
        axes.vlines([word.start, word.end], 0, TOP_KHZ, WORD_COLOUR, linewidth=1)
        middle = (word.start + word.end) / 2
        axes.text(middle, 1.02 * TOP_KHZ, word.text, ha="center", va="bottom", parse_math=False)
