import numpy as np
import pytest
import torch
import transformers
from helpers import RATE

from voicefix.asr.defaults import SMALL_MODEL, STRONG_MODEL
from voicefix.asr.model import fetch_model
from voicefix.asr.quantise import weight_scales
from voicefix.asr.recogniser import Recogniser
from voicefix.asr.search import search
from voicefix.errors import InputError
from voicefix.simulate.voice import Speaker, speak

pytestmark = pytest.mark.audio

SENTENCE = "please add some bread to my shopping list"


@pytest.mark.parametrize(
    ("name", "frame_shift"), [(SMALL_MODEL, 0.02), pytest.param(STRONG_MODEL, 0.08, marks=pytest.mark.large)]
)
def test_int8_hears_what_float32_hears(name, frame_shift):
    samples = np.pad(speak(SENTENCE, Speaker("ljspeech", 1.0)), RATE // 4)
    for precision in ("int8", "float32"):
        recogniser = Recogniser(fetch_model(name, precision))
        info = recogniser.info
        nbest = search(recogniser(samples).tokens, info.pieces, info.blank)
        assert (info.precision, info.frame_shift, nbest[0].text) == (precision, frame_shift, SENTENCE)
        assert len({entry.text for entry in nbest}) == len(nbest) > 1


def test_another_architecture_from_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    model = transformers.HubertForCTC(transformers.HubertConfig(conv_dim=[64] * 7, **sizes)).eval()
    processor = transformers.AutoProcessor.from_pretrained(SMALL_MODEL)
    for part in (model, processor):
        part.save_pretrained(tmp_path / "model")
    samples = speak(SENTENCE, Speaker("ljspeech", 1.0))
    with torch.no_grad():
        expected = model(**processor(samples, sampling_rate=RATE, return_tensors="pt")).logits[0].softmax(-1)
    recogniser = Recogniser(fetch_model(str(tmp_path / "model")))
    assert recogniser.info.precision == "int8"
    assert np.exp(recogniser(samples).tokens) == pytest.approx(expected.numpy(), rel=0.05)


def test_a_folder_without_a_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    with pytest.raises(InputError, match="does not load as a CTC model"):
        fetch_model(str(tmp_path))


@pytest.mark.parametrize("width", [1, 7, 64])
def test_int8_weights_cannot_overflow_a_pairs_sum(width):
    matrix = np.random.default_rng(0).standard_t(3, (500, width))
    weights = np.round(matrix / weight_scales(matrix)[:, None])
    pairs = np.pad(weights, ((0, 0), (0, width % 2))).reshape(500, -1, 2)
    extremes = np.maximum(pairs.clip(min=0).sum(2), -pairs.clip(max=0).sum(2)).max(1)
    assert np.abs(weights).max() <= 127 and extremes.min() >= 126 and 255 * extremes.max() < 2**15
