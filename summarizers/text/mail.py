"""Find the headers, greetings and signatures around the messages of a mail, a letter or a thread."""

import re
from collections.abc import Sequence
from itertools import groupby

from summarizers.text import reasons
from summarizers.text.layout import MAIL_HEADER, is_finished

# The line above a quoted message or a post, which names its writer.
ATTRIBUTION = re.compile(
    r"(?:On .{6,60}\d(?: ?[APap][Mm])?(?: [A-Z]{2,4})?,? )?(?P<name>[^\W\d][\w.'’-]*+(?: [A-Z][\w.'’-]*+){0,3})"
    r"(?: ?<[^<>]{3,80}>)? (?:wrote ?:|(?:commented|replied|posted)(?: on)? [\w ,:]{0,20}(?:\d| ago)(?: •.*)?)"
)
_DIVIDER = re.compile(r"-* ?(?:original message|(?:begin )?forwarded message:?) ?-*", re.IGNORECASE)
_ADDRESSES = re.compile(r"(?:[^<>@]{0,40}<?[\w.+-]++@[\w.-]++>?[,; ]*+)++")  # the continuation of a long To: or Cc:
_GREETING = re.compile(r"(?:Hi|Hello|Hey|Dear|Good (?:morning|afternoon|evening))(?: [\w.'’&/-]+){0,5}[,:!]?")
_SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:(?:kind|best|warm)(?:est)? )?(?:regards|wishes)|(?:many )?thanks(?: again)?|thank you|cheers|best"
    r"|all the best|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|respectfully),"
    r"(?: (?-i:[A-Z])[\w.]*){0,3}|(?:kind|best|warm) (?:regards|wishes)\.?|--",
    re.IGNORECASE,
)
_DEVICE = re.compile(r"(?:Sent from (?:my|Mail for|Outlook)|Get Outlook for) [\w ]{1,30}\.?")
_LONGEST_LINE = 200  # characters; no line of these kinds is longer
_MOST_SIGNATURE_LINES = 10


def find(lines: Sequence[str]) -> dict[int, str]:
    """Map each block that is a header, greeting or signature to its skip reason. `lines` has each block's text."""
    found: dict[int, str] = {}
    for _, group in groupby(range(len(lines)), key=lambda index: _is_header(lines[index])):
        run = list(group)
        names = {lines[index].partition(":")[0].lower() for index in run if MAIL_HEADER.match(lines[index])}
        if len(names) > 1 and names & {"from", "subject"}:
            found |= dict.fromkeys(run, reasons.MAIL_HEADER)
    short = {index: line for index, line in enumerate(lines) if len(line) <= _LONGEST_LINE}
    for index, line in short.items():
        if _DIVIDER.fullmatch(line) or ATTRIBUTION.fullmatch(line):
            found[index] = reasons.MAIL_HEADER
        elif _GREETING.fullmatch(line) and (line[-1] in ",:" or index - 1 in found):
            found[index] = reasons.GREETING
        elif _DEVICE.fullmatch(line):
            found[index] = reasons.SIGNATURE
    for start in (index for index, line in short.items() if index and _SIGN_OFF.fullmatch(line)):
        found[start] = reasons.SIGNATURE
        for index in range(start + 1, min(len(lines), start + 1 + _MOST_SIGNATURE_LINES)):
            if index in found or not _is_signature_line(lines[index]):
                break
            found[index] = reasons.SIGNATURE
    return found


def _is_header(line: str) -> bool:
    return bool(MAIL_HEADER.match(line) or ("@" in line and len(line) <= _LONGEST_LINE and _ADDRESSES.fullmatch(line)))


def _is_signature_line(line: str) -> bool:
    """Whether a line can be in a signature: a name, job title, address or number, but no postscript or new message."""
    if line.upper().startswith(("P.S", "PS", "#")):
        return False
    return len(line) <= _LONGEST_LINE and (line.istitle() or not is_finished(line))
