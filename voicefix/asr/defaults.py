"""The recognisers and search settings that apply when none is named."""

SMALL_MODEL = "facebook/wav2vec2-base-960h"
STRONG_MODEL = "nvidia/parakeet-ctc-0.6b"
NO_MODEL = "none"  # outside English there is no default
BEAM = 32
