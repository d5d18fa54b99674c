"""Resolve the --device option to the CPU or a GPU."""

import logging
from importlib.util import find_spec

from summarizers.errors import InputError

log = logging.getLogger(__name__)


def uses_gpu(device: str) -> bool:
    """Return whether a command should run on the GPU. If it should, also configure torch for it."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"Unknown device {device!r}: choose auto, cpu or cuda, and a card with CUDA_VISIBLE_DEVICES.")
    if device == "cpu" or (device == "auto" and not find_spec("torch")):
        return False
    import torch  # The import takes seconds, and the baselines don't need it.

    if not torch.cuda.is_available():
        if device == "cuda":
            raise InputError("The device is cuda, but PyTorch finds no CUDA GPU here.")
        return False
    try:
        torch.ones(1, device="cuda").add(1).item()  # A card can be listed, though this torch has no kernels for it.
    except RuntimeError as error:
        cause = f"PyTorch can't use the GPU here ({str(error).splitlines()[0]})"
        if device == "cuda":
            raise InputError(f"The device is cuda, but {cause}.") from None
        log.warning("%s, so this runs on the CPU.", cause)
        return False
    # cuDNN's attention builds a plan for each new shape, and nearly every batch of ours has a new one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return True
