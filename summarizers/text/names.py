"""Tell a path or an address from a text. Neither the disk nor the network is consulted."""

import re

ONLY_A_NAME = (
    "The text is only a path or an address, and it was not opened. "
    "To summarize what it names, give it to summarizers.read or `sumlens summarize`."
)
LONGEST_NAME = 4096  # characters

_SCHEME = r"[a-z][a-z\d+.-]{1,30}://"
_ROOT = r"(?:[~.]{0,2}/|[a-z]:\\)"
_ENDING = r"\.(?:txt|md|srt|vtt|html?|pdf|docx?|eml|epub|odt|rtf|pptx?|xlsx?|csv|jsonl?)"
_HOST = r"[a-z\d-]{1,63}(?:\.[a-z\d-]{2,63}){1,4}/"
_NAME = re.compile(rf"(?:{_SCHEME}|www\.|{_HOST}|{_ROOT})\S+|(?:{_ROOT}.+|(?:\S+ ){{0,3}}\S+){_ENDING}", re.IGNORECASE)


def is_address(text: str) -> bool:
    """Whether the text starts with a URL scheme. Any counts, so that an unsupported one gets the right error."""
    return bool(re.match(_SCHEME, text.lstrip(), re.IGNORECASE))


def without_login(address: str) -> str:
    """A summary names its sources, and must not show a password."""
    return re.sub(r"(?<=://)[^/@]*@", "", address)


def is_only_a_name(text: str) -> bool:
    """Whether the text has nothing but paths or addresses, one a line."""
    if len(text) > LONGEST_NAME:
        return False
    lines = [line.strip().strip("\"'<>") for line in text.splitlines() if line.strip()]
    return bool(lines) and all(map(_NAME.fullmatch, lines))
