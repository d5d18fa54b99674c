"""Import single modules of NLTK without importing the whole package.

Importing any of its modules the usual way imports all of them, and SciPy too, which takes over a second and 100 MB.
"""

import builtins
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import ModuleType, SimpleNamespace
from typing import Any

_MODULES: dict[str, ModuleType] = {}
_LOADING = RLock()


def nltk_module(name: str) -> Any:
    """Load a private copy of a module such as nltk.stem.porter. Other code that imports NLTK is unaffected."""
    with _LOADING:
        if name not in _MODULES:
            spec = spec_from_file_location(name, path) if (path := _file(name)) else None
            if not (spec and spec.loader):
                return import_module(name)
            module = _MODULES[name] = module_from_spec(spec)
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
            spec.loader.exec_module(module)
        return _MODULES[name]


def _file(name: str) -> Path | None:
    """Return the source file of an NLTK module, or None for a package or a module outside NLTK."""
    top, *parts = name.split(".")
    if top != "nltk" or not parts or not (package := find_spec(top)) or not package.origin:
        return None
    path = Path(package.origin).parent.joinpath(*parts).with_suffix(".py")
    return path if path.is_file() else None


def _import(name: str, scope: Any = None, own: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    """Replace __import__ inside the private copies, so that the NLTK modules they import are loaded singly too."""
    if fromlist and _file(name):  # from nltk.stem.api import StemmerI
        return nltk_module(name)
    if fromlist and all(_file(f"{name}.{part}") for part in fromlist):  # from nltk import internals
        return SimpleNamespace(**{part: nltk_module(f"{name}.{part}") for part in fromlist})
    return __import__(name, scope, own, fromlist, level)
