"""What a GPU runs: padded batches. Each test runs on the CPU, and on a GPU if there is one."""

import numpy as np
import pytest
import torch
import transformers
from helpers import DEVICES, RATE, voice

from voicefix.asr.batches import BatchedNetwork
from voicefix.asr.defaults import SMALL_MODEL

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
SOUNDS = [voice(lambda time: 120 + 90 * time, seconds) for seconds in (0.5, 1.3, 0.3, 0.8, 1.27)]


def tiny_model(kind):
    if kind == "parakeet":
        encoder = SIZES | {"num_key_value_heads": 2, "subsampling_conv_channels": 8, "initializer_range": 0.2}
        config = transformers.ParakeetCTCConfig(vocab_size=20, pad_token_id=19, encoder_config=encoder)
        return transformers.ParakeetForCTC(config), transformers.ParakeetFeatureExtractor()
    family, norm = kind.split("-")
    settings = {"conv_dim": [16] * 7, "feat_extract_norm": norm, "do_stable_layer_norm": norm == "layer"}
    config = transformers.AutoConfig.for_model(family, initializer_range=0.2, **SIZES, **settings)
    extractor = transformers.Wav2Vec2FeatureExtractor(return_attention_mask=norm == "layer")
    return transformers.AutoModelForCTC.from_config(config), extractor


def assert_alike(found, expected, tolerance):
    for own, other in zip(found, expected, strict=True):
        assert [output.shape for output in own] == [output.shape for output in other]
        for one, two in zip(own[:2], other[:2], strict=True):
            assert np.abs(np.exp(one) - np.exp(two)).max() < tolerance


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("kind", ["wav2vec2-group", "wav2vec2-layer", "hubert-group", "parakeet"])
def test_padding_changes_no_sounds_posteriors(tmp_path, kind, device):
    torch.manual_seed(0)
    model, extractor = tiny_model(kind)
    model.eval().save_pretrained(tmp_path)
    with torch.no_grad():
        alone = (model(**extractor(sound, sampling_rate=RATE, return_tensors="pt")) for sound in SOUNDS)
        expected = [[output.logits.log_softmax(-1).numpy()] for output in alone]
    if kind == "parakeet":  # 0.8 s fills ten frames, and the eleventh holds only the extractor's padding
        assert expected[3][0].shape[1] == 11
        expected[3] = [expected[3][0][:, :10]]
    for seconds in (4, 0.1):  # in batches, and singly
        network = BatchedNetwork(str(tmp_path), extractor, device, mixed=False, batch_seconds=seconds)
        assert_alike(network(SOUNDS), expected, 1e-4 if device == "cpu" else 1e-2)


@pytest.mark.audio
@pytest.mark.parametrize("device", DEVICES)
def test_the_phone_head_reads_a_batch_as_it_reads_each_sound(device):
    extractor = transformers.AutoFeatureExtractor.from_pretrained(SMALL_MODEL)
    expected = BatchedNetwork(SMALL_MODEL, extractor, "cpu", mixed=False)(SOUNDS)
    found = BatchedNetwork(SMALL_MODEL, extractor, device, mixed=False, batch_seconds=4)(SOUNDS)
    assert_alike(found, expected, 1e-2)
    assert found[0][2] == pytest.approx(expected[0][2], abs=1e-2)
