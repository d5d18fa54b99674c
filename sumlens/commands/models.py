"""sumlens models: list what can be loaded."""

import json
from argparse import Namespace

from summarizers.registry import DEFAULT_MODEL, available, describe


def run(arguments: Namespace) -> None:
    rows = [{"name": name, "description": describe(name), "default": name == DEFAULT_MODEL} for name in available()]
    if arguments.json:
        print(json.dumps(rows, indent=2))
        return
    width = max(map(len, available()))
    for row in rows:
        print(f"{row['name']:{width}}  {row['description']}{' (default)' if row['default'] else ''}")
