"""sumlens app: start Streamlit."""

import os
import socket
from argparse import Namespace
from pathlib import Path

from streamlit.web import cli as streamlit_cli

from sumlens.hosting import CHECKPOINTS_VARIABLE, NO_LINKS_VARIABLE, SYSTEMS_VARIABLE
from summarizers import InputError
from summarizers.registry import checkpoints_in

_PACKAGE = Path(__file__).parents[1]


def run(arguments: Namespace) -> None:
    if arguments.checkpoints:
        if not checkpoints_in(arguments.checkpoints):
            raise InputError(
                f"No checkpoint folder in {arguments.checkpoints}; give the folder that train's --out named."
            )
        os.environ[CHECKPOINTS_VARIABLE] = str(arguments.checkpoints.resolve())
    for name in arguments.system:
        if not name.startswith("hf:") or not name.removeprefix("hf:").strip():
            raise InputError(f"--system takes hf:NAME, not {name!r}. A py: system is for sumlens evaluate alone.")
    os.environ[SYSTEMS_VARIABLE] = "\n".join(dict.fromkeys(arguments.system))
    if arguments.no_links:
        os.environ[NO_LINKS_VARIABLE] = "1"
    _check_address(arguments.host, arguments.port)
    # A wheel has app.py inside the package, and a checkout has it beside. Streamlit reads .streamlit next to it.
    script = next(path for path in (_PACKAGE / "app.py", _PACKAGE.parent / "app.py") if path.exists())
    flags = [
        f"--server.address={arguments.host}",
        f"--server.port={arguments.port}",
        "--browser.gatherUsageStats=false",
    ]
    streamlit_cli.main(["run", str(script), *flags], prog_name="streamlit")


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host.") from None
