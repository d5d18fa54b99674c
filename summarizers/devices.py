"""What --device means."""

from summarizers.errors import InputError


def uses_gpu(device: str) -> bool:
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"Unknown device {device!r}: choose auto, cpu or cuda, and a card with CUDA_VISIBLE_DEVICES.")
    if device == "cpu":
        return False
    import torch  # seconds, which the baselines don't need

    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("The device is cuda, but PyTorch finds no CUDA GPU here.")
    return torch.cuda.is_available()
