"""py:MODULE:FUNCTION, the user's own function from an article's text to a summary's. For the command line only."""

import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

from summarizers.corpora.corpus import Article
from summarizers.errors import InputError
from summarizers.evaluation.systems.base import Output, System
from summarizers.text.document import MAX_CHARACTERS, Document


class Function(System):
    """A system that calls the user's function. Its prints go to standard error, as standard output has the results."""

    def __init__(self, place: str, device: str) -> None:
        self.name = f"py:{place}"
        module, _, function = place.partition(":")
        if not (module and function) or module.endswith(".py"):
            raise InputError(f"{self.name}: expected py:MODULE:FUNCTION, as py:mine:summarize for mine.py.")
        if os.getcwd() not in sys.path:  # as under python -m
            sys.path.insert(0, os.getcwd())
        try:
            with redirect_stdout(sys.stderr):
                self._function = pkgutil.resolve_name(place)
        except (Exception, SystemExit) as error:
            raise InputError(f"Cannot load {self.name}: {type(error).__name__}: {error}") from None
        if not callable(self._function):
            raise InputError(f"{self.name} is not a function.")

    def summarize(self, articles: Sequence[Article], documents: Sequence[Document]) -> list[Output]:
        return [Output(self._call(article)) for article in articles]

    def _call(self, article: Article) -> str:
        try:
            with redirect_stdout(sys.stderr):
                summary = self._function(article.text)
        except (Exception, SystemExit) as error:
            raise InputError(f"{article.where}: {self.name} raised {type(error).__name__}: {error}") from None
        if not isinstance(summary, str):
            raise InputError(f"{article.where}: {self.name} returned {type(summary).__name__}, not text.")
        if len(summary) > MAX_CHARACTERS:
            raise InputError(f"{article.where}: {self.name} returned over {MAX_CHARACTERS:,} characters.")
        return summary
