"""What torchrun tells the processes that it starts. accelerate launch starts several by way of torchrun."""

import os
from datetime import timedelta


def launched() -> bool:
    """As one of several. A cluster may set WORLD_SIZE for a whole machine, but only a launcher sets LOCAL_RANK."""
    return "LOCAL_RANK" in os.environ and int(os.environ.get("WORLD_SIZE", "1")) > 1


def rank() -> int:
    return int(os.environ.get("RANK", "0")) if launched() else 0


def local_rank() -> int:
    return int(os.environ["LOCAL_RANK"]) if launched() else 0


def first_to_say(message: str) -> bool:
    """Whether no other rank has had this message. They count it in the launcher's store, so none waits for another."""
    if not launched() or os.environ.get("TORCHELASTIC_USE_AGENT_STORE") != "True":
        return True
    from torch.distributed import TCPStore  # type: ignore[attr-defined]

    key = f"sumlens/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}/{message!a}"
    try:
        store = TCPStore(os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]), timeout=timedelta(seconds=5))
        return store.add(key, 1) == 1
    except RuntimeError:  # the launcher that held the store has ended
        return True
