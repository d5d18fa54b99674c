"""Extractive summarizers: `load(name).summarize(text)`."""

from summarizers.errors import InputError
from summarizers.registry import available, load
from summarizers.summary import Summary
from summarizers.text.reading import read

__all__ = ["InputError", "Summary", "available", "load", "read"]
