"""Map tokens to embedding rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from summarizers.text.tokens import MARKS

PAD, UNKNOWN = 0, 1
_DIGIT = re.compile(r"\d")


def fold_digits(token: str) -> str:
    """Replace each digit with 0, so that numbers of one shape share a row: 1974 and 2028 are both 0000."""
    return token if token.isalpha() else _DIGIT.sub("0", token)


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tuple(tokens)
        self._rows = {token: row for row, token in enumerate(tokens)}

    @classmethod
    def commonest(cls, counts: Counter[str], size: int) -> "Vocabulary":
        """Build a vocabulary of the most frequent tokens. `counts` must count tokens after fold_digits."""
        fixed = ["<pad>", "<unk>", *MARKS]
        return cls([*fixed, *(token for token, _ in counts.most_common(size) if token not in MARKS)][:size])

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        row = self._rows.get
        return [row(token) or row(fold_digits(token), UNKNOWN) for token in tokens]
