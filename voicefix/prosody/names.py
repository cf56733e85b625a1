"""The columns of Tables 1 and 2."""

STEP = 0.01  # seconds between frames
FILTERBANKS = 13

WORD_FEATURES = (
    *("f0", "loudness", "pitch_acceleration"),
    *(f"fbank{band:02d}" for band in range(1, FILTERBANKS + 1)),
    "duration",
)
STATISTICS = (
    *("pos_min", "pos_max", "pos_mean", "pos_ratio"),  # layer 3A
    *("neg_min", "neg_max", "neg_mean", "neg_ratio"),  # layer 3B
    *("all_min", "all_max", "all_mean"),  # layer 3C
)
FUNCTIONALS = tuple(f"{feature}_{statistic}" for feature in WORD_FEATURES for statistic in STATISTICS)
