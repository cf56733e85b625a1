"""The recognisers and search settings that apply when none is named."""

SMALL_MODEL = "facebook/wav2vec2-base-960h"
STRONG_MODEL = "nvidia/parakeet-ctc-0.6b"
BEAM = 32
