"""Tell the user what to install when a library is missing. sumlens-skinny leaves most of them out."""

from collections.abc import Iterator
from contextlib import contextmanager

from summarizers.errors import InputError

_FULL = "the full sumlens: uninstall sumlens-skinny, then run pip install . in its repository"
_REMEDIES = {
    module: remedy
    for remedy, modules in {
        'the PDF reader: run pip install "./skinny[pdf]" in the repository of sumlens': "pypdfium2",
        'the Word reader: run pip install "./skinny[docx]" in the repository of sumlens': "docx",
        'the web reader: run pip install "./skinny[web]" in the repository of sumlens': (
            "certifi lxml trafilatura urllib3"
        ),
        'the table readers: run pip install "./skinny[tables]" in the repository of sumlens': "openpyxl pyarrow",
        _FULL: "accelerate altair huggingface_hub onnx pandas plotly scipy streamlit torch transformers",
        "gensim, which has no build for Python 3.14: use Python 3.13, or give vectors with --set glove=FILE": "gensim",
    }.items()
    for module in modules.split()
}


@contextmanager
def needing(subject: str) -> Iterator[None]:
    """If the block imports one of our libraries that is not installed, raise an InputError about `subject`."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (remedy := _REMEDIES.get((error.name or "").partition(".")[0])) is None:
            raise
        raise InputError(f"{subject} needs {remedy}.") from None
