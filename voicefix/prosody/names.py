"""The columns of Tables 1 and 2, and of the word features beyond them."""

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

BAND_EDGES = (50, 300, 600, 1000, 1600, 2500, 4000)  # Hz
VOICE_LEVELS = ("level_peak", "vowel_level", "consonant_level")
VOICE_FEATURES = (
    *("pitch", "pitch_low", "pitch_high", "pitch_range", "pitch_speed", "voiced_share"),
    *VOICE_LEVELS,
    *("log_duration", "log_vowel_duration", "pause_before"),
    *("tilt", "h1_share", "h1_minus_h2", "cepstral_peak", "log_f1", "log_f2"),
    *(f"band{low}" for low in BAND_EDGES[:-1]),
)
COLUMNS = WORD_FEATURES + VOICE_FEATURES
