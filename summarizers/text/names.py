"""Tell a path or an address from a text. Neither the disk nor the network is consulted."""

import re

ONLY_A_NAME = (
    "The text is only a path or an address, and it was not opened. "
    "To summarize what it names, give it to summarizers.read or `sumlens summarize`."
)
LONGEST_NAME = 4096  # characters

_SCHEME = r"[a-z][a-z\d+.-]{1,30}://"
_ROOT = r"(?:[~.]{0,2}/|[a-z]:\\)"
_ENDING = r"\.(?:txt|md|srt|vtt|html?|pdf|docx?|eml|epub|odt|rtf)"
_NAME = re.compile(rf"(?:{_SCHEME}|www\.|{_ROOT})\S+|(?:{_ROOT}.+|(?:\S+ ){{0,3}}\S+){_ENDING}", re.IGNORECASE)


def is_address(text: str) -> bool:
    """Whether the text starts with a URL scheme. Any counts, so that an unsupported one gets the right error."""
    return bool(re.match(_SCHEME, text.lstrip(), re.IGNORECASE))


def is_only_a_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and bool(_NAME.fullmatch(text.strip().strip("\"'<>")))
