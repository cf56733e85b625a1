"""Where torch runs."""

from contextlib import AbstractContextManager, nullcontext

from voicefix.errors import InputError


def choose_device(device: str) -> str:
    """From cpu, cuda or auto to cpu or cuda."""
    if device == "cpu":
        return device
    import torch

    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda needs a GPU, and torch finds none")
    return "cuda" if torch.cuda.is_available() else "cpu"


def mixed_precision(device: str, enabled: bool = True) -> AbstractContextManager:
    """Products in bfloat16 where the device has them. Elsewhere they would be slow, so it keeps float32."""
    import torch

    if device == "cuda":
        is_fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_fast = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device, torch.bfloat16) if enabled and is_fast else nullcontext()
