"""Writes the word vectors of spaCy's en_core_web_lg in GloVe's text format, for `--set glove=`.

Usage: python -m training.data.spacy_vectors vectors.txt

It needs spaCy and that model, which sumlens itself does not.
"""

import sys
from pathlib import Path

import spacy


def main(path: Path) -> None:
    vocab = spacy.load("en_core_web_lg").vocab
    with path.open("w", encoding="utf-8") as file:
        for word in vocab.strings:
            if word.isalnum() and word == word.lower() and vocab.has_vector(word):  # Our tokens are all like this.
                print(word, *(f"{number:.5g}" for number in vocab.get_vector(word).tolist()), file=file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
