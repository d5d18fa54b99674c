"""Extract a query's content words, and find them in a text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.text.document import Sentence
from summarizers.text.tokens import stem, stems, tokenize, words

LONGEST_QUERY = 1000  # characters

_FUNCTION_WORDS = frozenset("""
    a about after again all also am an and any anyone anything are as at be because been before being between both but
    by ca can could d did do does doing done during each else ever for from had has have having he her here hers him his
    how i if in into is it its just like ll m many may me might more most much must my n no nor not of off on one or
    other our out over own re s shall she should so some someone something such t than that the their them then there
    these they this those through throughout to too under until up upon ve very was we were what when where whether
    which while who whom whose why will with within would you your
""".split())  # fmt: skip  # noqa: SIM905
# These words phrase a request, and say nothing about its subject.
_REQUEST_WORDS = """
    summarize summarise summary describe description explain tell give please regarding concerning discuss discussed
    discussing discussion mention mentioned say says said talk talked talking think thought happen happens happened
    main whole overall key point points significance plot story text article document
"""
_IGNORED = _FUNCTION_WORDS.union(_REQUEST_WORDS.split())
# Porter's stemmer only strips suffixes, so it would not match "hold" in a question to "held" in the answer.
_IRREGULAR = """
    arise:arose:arisen become:became begin:began:begun break:broke:broken bring:brought build:built buy:bought
    catch:caught choose:chose:chosen come:came deal:dealt die:died:dying:death draw:drew:drawn drive:drove:driven
    eat:ate:eaten fall:fell:fallen feel:felt fight:fought find:found flee:fled fly:flew:flown forbid:forbade:forbidden
    forget:forgot:forgotten freeze:froze:frozen get:got go:went:gone:goes grow:grew:grown hear:heard hide:hid:hidden
    hold:held keep:kept know:knew:known lead:led leave:left lend:lent lose:lost make:made mean:meant meet:met pay:paid
    rise:rose:risen run:ran see:saw:seen seek:sought sell:sold send:sent shoot:shot sing:sang:sung sink:sank:sunk
    speak:spoke:spoken spend:spent stand:stood steal:stole:stolen strike:struck take:took:taken teach:taught
    throw:threw:thrown uphold:upheld win:won withdraw:withdrew:withdrawn write:wrote:written
    child:children man:men woman:women person:people foot:feet tooth:teeth mouse:mice
"""
_FORMS = [group.split(":") for group in _IRREGULAR.split()]


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...]  # its terms, in lower case
    terms: dict[str, int]  # maps each matching stem to its index in `words`; the forms of a word share an index
    capitalized: frozenset[str]  # the words that the query capitalizes mid-sentence, stored in lower case

    @classmethod
    def parse(cls, text: str) -> "Query":
        if not isinstance(text, str):
            raise InputError(f"The query must be text, not {type(text).__name__}.")
        if len(text) > LONGEST_QUERY:
            raise InputError(f"The query has {len(text):,} characters; the limit is {LONGEST_QUERY:,}.")
        if not (found := words(tokenize(text))):
            raise InputError("The query has no words.")
        capitalized = _capitalized(text)
        # Capitalized stop words such as May and WHO are kept as names, except A and I, which would match everywhere.
        ignored = _IGNORED - {word for word in capitalized if len(word) > 1} if len(found) > 1 else frozenset()
        forms = {stem(form): group for group in _FORMS for form in group}
        kept: list[str] = []
        terms: dict[str, int] = {}
        for word in found:
            if word not in ignored and stem(word) not in terms:
                terms |= dict.fromkeys(map(stem, forms.get(stem(word), [word])), len(kept))
                kept.append(word)
        return cls(tuple(kept), terms, capitalized)

    def counts(self, sentences: Sequence[Sentence]) -> NDArray[np.float64]:
        """Count the terms, as (term, sentence). A sentence's speaker and heading count as part of its words."""
        counts = np.zeros((len(self.words), len(sentences)))
        in_label = cache(lambda label: self._terms_in(tokenize(label or "")))
        for index, sentence in enumerate(sentences):
            for term in (*self._terms_in(sentence.tokens), *in_label(sentence.speaker), *in_label(sentence.heading)):
                counts[term, index] += 1
        return counts

    def spoken_by_named(self, sentences: Sequence[Sentence]) -> list[bool]:
        """Whether the query names each sentence's speaker, by a word that no other speaker's name has."""
        names = {name: words(tokenize(name)) for name in {one.speaker for one in sentences} if name}
        uses = Counter(word for own in names.values() for word in set(own))
        named = {
            name
            for name, own in names.items()
            for word in own
            if uses[word] == 1 and (word in self.capitalized or (word == own[-1] and word in self.words))
        }
        return [(one.speaker or one.plain.partition(":")[0]) in named for one in sentences]

    def matches(self, sentences: Iterable[Sentence]) -> list[tuple[int, int]]:
        """Return the spans of the matching words in the document's text."""
        spans = []
        for sentence in sentences:
            if not self.terms.keys().isdisjoint(own := stems(sentence.tokens)):
                spans += [span for span, word in zip(sentence.word_spans(), own, strict=True) if word in self.terms]
        return spans

    def _terms_in(self, tokens: Iterable[str]) -> list[int]:
        return [self.terms[word] for word in stems(tokens) if word in self.terms]


def _capitalized(text: str) -> frozenset[str]:
    """The words that are capitalized inside a sentence, unless most words are."""
    found = re.findall(r"(?<=[\w,] )[A-Z]\w*", text)
    return frozenset() if 2 * len(found) > text.count(" ") else frozenset(map(str.lower, found))


def content_stems(tokens: Iterable[str]) -> set[str]:
    return {stem(word) for word in words(tokens) if word not in _FUNCTION_WORDS}
