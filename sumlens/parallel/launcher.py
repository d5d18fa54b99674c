"""Read the environment that torchrun gives its processes. accelerate launch also uses torchrun to start several."""

import os
import sys
from datetime import timedelta


def launched() -> bool:
    """Whether a launcher started several processes. WORLD_SIZE alone is no proof: a cluster may set it machine-wide."""
    return "LOCAL_RANK" in os.environ and int(os.environ.get("WORLD_SIZE", "1")) > 1


def rank() -> int:
    return int(os.environ.get("RANK", "0")) if launched() else 0


def local_rank() -> int:
    return int(os.environ["LOCAL_RANK"]) if launched() else 0


def log_once(message: str) -> None:
    """Print the message on standard error, unless another rank already has."""
    if _is_new(message):
        print(message, file=sys.stderr)


def _is_new(message: str) -> bool:
    """Whether this rank is the first with the message. It is counted in the launcher's store, so no rank waits."""
    if not launched() or os.environ.get("TORCHELASTIC_USE_AGENT_STORE") != "True":
        return True
    from torch.distributed import TCPStore  # type: ignore[attr-defined]

    key = f"sumlens/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}/{message!a}"
    try:
        store = TCPStore(os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]), timeout=timedelta(seconds=5))
        return store.add(key, 1) == 1
    except RuntimeError:  # the launcher that held the store has ended
        return True
