"""Find the earlier sentence that a sentence depends on: the one that names "he" or "the company", for example.

The rules read lower-case tokens, so they work on any text. Where the text has capitals, the rules also use them to find
names, and catch more.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from summarizers.models.wordcover.features import Floats, Reading
from summarizers.text.document import Sentence
from summarizers.text.tokens import stem, tokenize


class Kind(Enum):
    PRONOUN = auto()  # "he", "its"
    DEMONSTRATIVE = auto()  # "this", "both diseases"
    QUOTATION = auto()  # quoted words whose speaker is named in an earlier sentence
    DEFINITE = auto()  # "the company"
    CONNECTIVE = auto()  # "by contrast"
    SURNAME = auto()  # "Orsk", who was introduced as "the harbour master, Jon Orsk"
    DOUBTFUL = auto()  # "it", "they" or "them" further in, which usually stands for something in its own sentence


class Need(NamedTuple):
    kind: Kind
    sources: tuple[int, ...]  # earlier sentences, any one of which supplies the antecedent
    stem: str | None = None  # any earlier sentence with this name or noun also supplies it


def _any_of(text: str) -> str:
    return f"(?:{'|'.join(word.replace('_', ' ') for word in text.split())})"


_PREPOSITION = _any_of("in on at of to from for with by after before during since under over through into near between")
_SUBORDINATOR = _any_of("when while although though as if once because despite until born given based according now")
_CONNECTIVE = _any_of("""
    but and or so yet also however then instead still meanwhile moreover furthermore therefore thus hence nevertheless
    nonetheless besides similarly likewise conversely consequently accordingly additionally otherwise again indeed
    finally lastly secondly thirdly second_, third_, fourth_, fifth_, next_, later afterwards rather plus
    in_addition as_a_result by_contrast in_contrast on_the_other_hand on_the_contrary for_example for_instance
    in_other_words in_particular in_fact in_turn even_so at_the_same_time to_this_end that_is_, that_said yes no_,
    what_s_more what_is_more regardless_, anyway after_that since_then in_each_case in_both_cases in_either_case
    in_that_case in_response_, in_return_, in_comparison_, by_comparison alternatively
    further_, specifically here_,(?!_we_|_i_)
""")
_THING = _any_of("""
    company firm group bank agency organi[sz]ation club team band party charity airline retailer manufacturer startup
    man woman boy girl couple pair duo trio suspect victim child teen teenager actor actress singer star player
    incident attack move deal bill proposal plan decision ruling announcement change program(?:me)? project scheme
    lawsuit drug disease device product method approach technique algorithm film book show game event comments remarks
""")
_PERSON = _any_of(r"""
    \w*m[ae]n boy girl mother father wife husband son daughter brother sister child baby friend person someone anyone
    old \w{3,}(?:er|or|ist|ian|ent|ant) judge chief king queen prince princess pope star actress teen victim suspect
""")
_SAID = _any_of("said says say added adds told tells wrote writes asked explained continued recalled")
_TIME = _any_of("week weekend month year morning afternoon evening season summer winter spring fall autumn time days")
_PIECE = _any_of(
    "paper study work article report post guide chapter essay letter book tutorial document appeal case reasons"
)

# Matches what precedes the main clause: any connective, and a phrase such as "In 1990," or "Born in Leeds,".
_LEAD_IN = re.compile(
    rf'(?:" )?(?:{_CONNECTIVE} (?:, )?)?'
    rf"(?:(?:{_PREPOSITION}|{_SUBORDINATOR}|\w+(?:ing|ly)) [^,]*?, )?"
)
_OPENS_ON_CONNECTIVE = re.compile(rf'(?:" )?{_CONNECTIVE} |(?:[^ ]+ ){{1,5}}(?:also|, however|, too|instead) ')
_DUMMY_IT = re.compile(
    r"it (?:is|was|s|has been|(?:may|might|can|could|will|would|should|must) (?:not )?be|seems|appears|remains"
    r"|turns out|follows|takes|took|helps) (?!\w+ed \w+s )(?:\w+ ){0,4}(?:that|to|whether|if|how|why|when|since) "
    r"|it (?:has )?(?:rain|snow)"
)
_EARLY_PRONOUN = re.compile(
    rf"(?:(?:{_PREPOSITION}|{_SUBORDINATOR}|{_CONNECTIVE}|all|some|many|most|one|both|each|there|here|today|\d+) )"
    r"{0,3}(he|she|they|it|his|her|their|its|him|them) "
)
# Matches a pronoun with no noun before it ("We tested them", "What does it mean"), but not "We find it hard".
_AFTER_A_VERB = re.compile(
    r"(?:(?:i|we|you) (?:(?:can|could|will|would|should|must|may|have|had|do|did|n t|not|ll|ve|also|\w+ly) ){0,3}"
    r"|(?:what|why|how|where) )(?!(?:make|made|making|find|found|think|thought|believe) it )"
    rf"\w+ (?:{_PREPOSITION} )?(it|they|them|him) "
)
_OPENS_ON_PLACE = re.compile(r"(?:in|at|on|near) ")  # as in "At the Port of Leeds, they"
_SPEECH_TAG = re.compile(rf'" (?:, )?(he|she|they) {_SAID} |, (he|she|they) {_SAID} $')
_HUMAN = re.compile(r"\b(?:he|she|his|her|him)\b")
_PLURAL = re.compile(r"\b(?:they|their|them)\b")
_ANY_PERSON = re.compile(rf"\b{_PERSON}\b")
_ANY_PLURAL = re.compile(r"\b(?:\w{2,}[^\Wsui]s|people|police|children|\w*men|staff|family|and|\w+one|\w+body|who)\b")
_DEMONSTRATIVE = re.compile(
    rf"(?:\w+ ){{0,2}}?(?:(?:this|these|such|another|the (?:latter|former ,|two|same|above|other))"
    rf"|(?<!\w )(?:that|those(?! who| with| of)|others?|neither(?! .* nor )|both(?! (?:\w+ ){{1,4}}and )))"
    rf" (?!(?:{_TIME}|{_PIECE}|as) )(\w+)?"
)
_DEFINITE = re.compile(rf"(?:\w+ ){{0,3}}?the (?:\d+ year old|(?:new )?({_THING})) (?!of |that |who |which |to |for )")
_NAME = re.compile(r"(?:(\w+) )?((?:[A-Z][\w'’.-]*+ ?)+)")
_FULL_NAME = re.compile(r"(?<!the )(?<= )[A-Z][a-z]+ (?:[A-Z]\. |de |van |von )?([A-Z][a-z][\w-]+)")
_NO_PERSON_AFTER = re.compile(r"in|at|on|the|from|near|into|a|an", re.IGNORECASE)
_FUNCTION_WORD = re.compile(
    rf"{_PREPOSITION}|{_SUBORDINATOR}|{_CONNECTIVE}|the|an?|i|we|you|he|she|they|it|his|her|their|its|my|our|this|that"
    r"|these|there|what|one|some|many|most|all|last|\w+(?:ing|ed|ly)|\w+day"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
)
_FARTHEST = 8  # how many sentences back to look for a pronoun's antecedent
_RARE_WORD = 0.4  # the rarity from which a word near the start of a lower-case sentence is taken for a name
_RARE_NAME = 0.5  # the rarity from which a surname needs introducing; a head of state's is lower


class Antecedents:
    """Finds, on demand, the earlier context that each of an article's sentences needs."""

    def __init__(self, sentences: Sequence[Sentence], reading: Reading, rarity: Floats) -> None:
        """`rarity` has a row for each word."""
        _, firsts = np.unique(reading.stem, return_index=True)
        self._sentences = sentences
        self._rarity = dict(zip(reading.stems, rarity[firsts].tolist(), strict=True))
        self._first_use = dict(zip(reading.stems, reading.sentence[firsts].tolist(), strict=True))
        self._line = cache(self._unlabelled_line)
        self._pronoun = cache(self._unresolved_pronoun)

    def need(self, index: int) -> Need | None:
        """Return the sentence's most serious dependency on earlier ones, if any. The first sentence has none."""
        if index == 0:
            return None
        if pronoun := self._pronoun(index):
            return self._antecedent(index, pronoun)
        if speaker := self._speaker(index):
            return speaker
        line = self._line(index)
        clause = _main_clause(line)
        if found := _DEMONSTRATIVE.match(line) or _DEMONSTRATIVE.match(clause):
            noun = stem(found[1] or "")
            return Need(Kind.DEMONSTRATIVE, (index - 1,), noun if self._rarity.get(noun, 0) > _RARE_WORD / 2 else None)
        if found := _DEFINITE.match(clause):
            return Need(Kind.DEFINITE, (index - 1, 0), found[1] and stem(found[1]))
        if _OPENS_ON_CONNECTIVE.match(line):
            return Need(Kind.CONNECTIVE, (index - 1,))
        doubtful = {"it", "they", "them"}.intersection(self._sentences[index].tokens)
        return self._introduction(index) or (Need(Kind.DOUBTFUL, (index - 1,)) if doubtful else None)

    def _antecedent(self, index: int, pronoun: str) -> Need:
        """Find the nearest earlier sentence that can name the pronoun's referent, or a chain of pronouns back to it."""
        earlier = range(index - 1, max(-1, index - 1 - _FARTHEST), -1)
        naming = (place for place in earlier if not self._pronoun(place) and self._can_name(place, pronoun))
        anchor = next(naming, index - 1)
        sources = (index - 1, anchor) if self._pronoun(index - 1) else (anchor,)
        return Need(Kind.PRONOUN, sources, self._subject(anchor) if _HUMAN.match(pronoun) else None)

    def _speaker(self, index: int) -> Need | None:
        """If the sentence is all quotation, find the nearest earlier one with words of the writer's own."""
        if not self._is_all_quoted(index):
            return None
        earlier = range(index - 1, max(-1, index - 1 - _FARTHEST), -1)
        return Need(Kind.QUOTATION, (next((place for place in earlier if not self._is_all_quoted(place)), index - 1),))

    def _is_all_quoted(self, index: int) -> bool:
        """Whether the only quotation marks are at the sentence's ends. The quotation may go on past either end."""
        tokens = self._sentences[index].tokens
        return '"' in (tokens[0], tokens[-1]) and '"' not in tokens[1:-1]

    def _can_name(self, index: int, pronoun: str) -> bool:
        """Whether the sentence could name the pronoun's referent. It always could for "it", or in lower-case text."""
        sentence, nouns = self._sentences[index], _ANY_PERSON if _HUMAN.match(pronoun) else _ANY_PLURAL
        if sentence.text.islower() or pronoun in ("it", "its"):
            return True
        return bool(nouns.search(self._line(index)) or _names(sentence.line))

    def _introduction(self, index: int) -> Need | None:
        """If the sentence calls a little-known person by surname alone, find the sentence with the full name."""
        line = self._sentences[index].line
        for name in _names(line)[:2]:
            key = stem(tokenize(name)[-1])
            first = self._first_use.get(key, index)
            is_rare = first < index and self._rarity[key] > _RARE_NAME
            if is_rare and name in _full_names(self._sentences[first].line) - _full_names(line):
                return Need(Kind.SURNAME, (first,), key)
        return None

    def _unlabelled_line(self, index: int) -> str:
        """Return the tokens, each followed by a space, without any leading speaker's name or label."""
        tokens = self._sentences[index].tokens
        return " ".join(tokens[tokens.index(":") + 1 :] if ":" in tokens[:4] else tokens) + " "

    def _unresolved_pronoun(self, index: int) -> str | None:
        """Return a third-person pronoun that has no possible antecedent earlier in its sentence, if there is one."""
        line = self._line(index)
        for clause in (line.removeprefix('" '), _main_clause(line)):
            early = _EARLY_PRONOUN.match(clause)
            if early and not _DUMMY_IT.match(clause, early.start(1)):
                after_a_place = early[1] in ("they", "it") and _OPENS_ON_PLACE.match(line)
                if after_a_place or not self._has_name(index, early[1]):
                    return early[1]
        early = _AFTER_A_VERB.match(line)
        if early and not _DUMMY_IT.match(line, early.start(1)) and not self._has_name(index, early[1]):
            return early[1]
        if tag := _SPEECH_TAG.search(line):
            return tag[1] or tag[2]
        if self._sentences[index].text.islower():
            return None
        for pronouns, nouns in ((_HUMAN, _ANY_PERSON), (_PLURAL, _ANY_PLURAL)):
            found = pronouns.search(line)
            if found and not nouns.search(line, 0, found.start()) and not self._has_name(index, found[0]):
                return found[0]
        return None

    def _has_name(self, index: int, pronoun: str) -> bool:
        """Whether a name comes before the pronoun in its sentence."""
        text = self._sentences[index].line
        return bool(_names(re.split(rf"(?i)\b{pronoun}\b", text, maxsplit=1)[0].rpartition(": ")[2]))

    def _subject(self, index: int) -> str | None:
        """The stem of the surname of the first person that a sentence names."""
        sentence = self._sentences[index]
        if not sentence.text.islower():
            return next((stem(tokenize(name)[-1]) for name in _names(sentence.line)), None)
        rarest = max(map(stem, sentence.tokens[:4]), key=lambda word: self._rarity.get(word, 0))
        return rarest if self._rarity.get(rarest, 0) > _RARE_WORD else None


def _main_clause(line: str) -> str:
    return _LEAD_IN.sub("", line, count=1)


def _full_names(text: str) -> set[str]:
    """The surnames that follow a first name."""
    return set(_FULL_NAME.findall(f" {text}"))


def _names(text: str) -> list[str]:
    """Return the last word of each capitalized run, except after words such as "in" or "the", which suggest a place."""
    runs = ((before, re.sub(r"['’]s\b", "", run).split()) for before, run in _NAME.findall(text))
    return [
        words[-1]
        for before, words in runs
        if not _NO_PERSON_AFTER.fullmatch(before or words[0]) and not _FUNCTION_WORD.fullmatch(words[-1].lower())
    ]
