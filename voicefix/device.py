"""Where torch runs."""

from voicefix.errors import InputError


def choose_device(device: str) -> str:
    """From cpu, cuda or auto to cpu or cuda."""
    if device == "cpu":
        return device
    import torch

    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda needs a GPU, and torch finds none")
    return "cuda" if torch.cuda.is_available() else "cpu"
