"""The corpus to evaluate: the user's file, held in the session's memory, or one made of the samples."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd
import streamlit as st

from sumlens.samples import samples
from sumlens.views.corpus.work import Work
from sumlens.views.downloads import as_csv, csv_button
from sumlens.views.style import counted, literal
from summarizers import InputError
from summarizers.evaluation.corpus import Article, Columns, Upload, read_upload
from summarizers.evaluation.formats.files import limited_rows
from summarizers.text.files import MAX_UPLOAD_BYTES
from summarizers.text.language import looks_english

MOST_ARTICLES = 1000
_LONGEST_SUMMARY = 10_000  # characters; scoring takes its length times the picks', and can't be interrupted
_SUFFIXES = ("csv", "tsv", "txt", "json", "jsonl", "gz", "parquet", "xlsx")
_USUAL = {
    "article": "article, text or document",
    "summary": "summary, highlights or abstract",
    "id": "id",
    "domain": "domain",
}
_SPOKEN, _MOST_LISTED = ("Meeting", "Earnings"), 1000
_HEADER_ROWS = 20
# The browser notes the name of the open file. A session that never opened one, but finds a note, follows a reload.
_NOTE_SCRIPT = """
export default function ({ data, setStateValue }) {
  if (data.opened) sessionStorage.setItem("sumlens-corpus", data.name);
  const noted = sessionStorage.getItem("sumlens-corpus");
  if (!data.opened && noted) setStateValue("lost", noted);
}
"""
_FILE, _OPENED = "corpus-file", "corpus-files-opened"


@dataclass
class _File:
    """It outlives the upload widget, which forgets its file when the user visits another page."""

    name: str
    content: bytes = field(repr=False)
    is_sample: bool = False
    cut: bool = False  # whether the user chose to go on with the first articles of a file past the limit
    columns: Columns | None = None  # under which the rest was read
    upload: Upload | InputError | None = None
    header: list[str] = field(default_factory=list)
    foreign: int = 0
    work: Work | None = None

    def read(self, columns: Columns) -> Upload | InputError:
        if self.upload is None or columns != self.columns:
            try:
                upload = _without_unfit_summaries(read_upload(self.content, self.name, columns))
            except InputError as error:
                self.upload, self.work = error, None
            else:
                articles = upload.articles[:MOST_ARTICLES]
                self.foreign = sum(not all(map(looks_english, (one.text, one.references[0]))) for one in articles)
                self.upload, self.work = upload, Work(articles)
            self.columns, self.header = columns, self._header(columns)
        return self.upload

    def _header(self, columns: Columns) -> list[str]:
        """The columns of the first rows. In JSON they may differ from row to row."""
        names: list[str] = []
        with suppress(InputError):  # reading the whole file has reported it
            for row in islice(limited_rows(self.content, self.name, columns, MAX_UPLOAD_BYTES), _HEADER_ROWS):
                names += map(str.strip, row.header)
        return list(dict.fromkeys(filter(None, names)))


def _summary_fault(article: Article) -> str | None:
    if article.text in article.references:
        return "the summary is the article itself; the two need different columns"
    if (size := max(map(len, article.references))) > _LONGEST_SUMMARY:
        return f"the summary has {size:,} characters; the limit is {_LONGEST_SUMMARY:,}"
    return None


def _without_unfit_summaries(upload: Upload) -> Upload:
    kept, faults = [], []
    for article in upload.articles:
        if fault := _summary_fault(article):
            faults.append(f"{article.where}: {fault}.")
        else:
            kept.append(article)
    if not kept:
        raise InputError(f"No row is usable. {faults[0]}")
    return Upload(kept, upload.unusable + faults)


def _sample_file() -> bytes:
    rows = [
        {
            "id": genre,
            "domain": "Spoken" if genre in _SPOKEN else "Written",
            "article": one.article,
            "summary": one.reference,
        }
        for genre, one in samples().items()
    ]
    return as_csv(pd.DataFrame(rows))


def uploader() -> None:
    key = f"corpus-upload-{st.session_state.get(_OPENED, 0)}"
    st.file_uploader(
        f"A file of up to {MOST_ARTICLES:,} articles, each with a summary. It is kept in memory only.",
        _SUFFIXES, key=key, on_change=_take, args=(key,),
    )  # fmt: skip


def _take(key: str) -> None:
    if upload := st.session_state[key]:
        _open(_File(upload.name, upload.getvalue()))


def _open(file: _File | None) -> None:
    """The count gives the upload widget and the column boxes new keys, which empties them."""
    st.session_state.update({_FILE: file, _OPENED: st.session_state.get(_OPENED, 0) + 1})


def current() -> Work | None:
    """Says what the file holds and what is wrong with it. None if it can't be evaluated as it stands."""
    file = st.session_state[_FILE] = st.session_state.get(_FILE) or _File("sample.csv", _sample_file(), is_sample=True)
    _say_if_lost(file)
    heading = st.container(horizontal=True, vertical_alignment="center")
    if file.is_sample:
        file.read(Columns())
        heading.caption(
            ":material/info: You have no corpus yet, so this page shows one made of the four fictional samples.",
            width="content",
        )
        heading.download_button(
            "Download it as a template", file.content, file.name, "text/csv", on_click="ignore", type="tertiary",
            icon=":material/download:",
        )  # fmt: skip
        return file.work

    keys = {role: f"corpus-{role}-{st.session_state[_OPENED]}" for role in _USUAL}
    with st.spinner("Reading the file…"):
        upload = file.read(Columns(**{role: st.session_state.get(key) or None for role, key in keys.items()}))
    size = f" · {counted(len(upload.articles), 'article')}" if isinstance(upload, Upload) else ""
    heading.markdown(f":material/description: {literal(file.name)}{size}", width="content")
    heading.button("Close", on_click=_open, args=(None,), type="tertiary", icon=":material/close:")
    problems = st.container()
    _column_boxes(keys, file.header, expanded=not isinstance(upload, Upload) and bool(file.header))
    with problems:
        if isinstance(upload, InputError):
            st.error(literal(str(upload)))
            return None
        return file.work if _usable(file, upload) else None


def _say_if_lost(file: _File) -> None:
    state = {"opened": _OPENED in st.session_state, "name": "" if file.is_sample else file.name}
    lost = st.components.v2.component("corpus-note", js=_NOTE_SCRIPT)(key="corpus-note", data=state).get("lost")
    if lost and not state["opened"]:
        st.warning(
            f"Your corpus, {literal(str(lost))}, is gone. It was kept in memory only, which a reload or a restart of "
            "the app clears. Upload it again to see its results."
        )


def _column_boxes(keys: dict[str, str], header: list[str], expanded: bool) -> None:
    with st.expander("Name the columns", expanded=expanded):
        st.caption("Only needed where they don't have the usual names. The id and the domain are optional.")
        for column, (role, key) in zip(st.columns(len(keys)), keys.items(), strict=True):
            column.selectbox(
                f"{role.capitalize()} column", header, None, key=key, placeholder=_USUAL[role], accept_new_options=True,
                persist_state="session",
            )  # fmt: skip


def _usable(file: _File, upload: Upload) -> bool:
    if len(upload.articles) > MOST_ARTICLES:
        if not file.cut:
            st.error(
                f"This page takes up to {MOST_ARTICLES:,} articles, and the file has {len(upload.articles):,}. "
                "`sumlens evaluate` on the command line takes any number."
            )
            st.button(f"Use the first {MOST_ARTICLES:,}", on_click=setattr, args=(file, "cut", True))
            return False
        st.info(f"Only the first {MOST_ARTICLES:,} articles are evaluated.")
    if file.foreign:
        st.warning(
            f"Not in English, by the look of it: the text or summary of {counted(file.foreign, 'article')}. The models "
            "and ROUGE are made for English, and text in another alphabet scores 0, so don't rely on these figures."
        )
    if upload.unusable:
        with st.expander(f"{counted(len(upload.unusable), 'row')} left out", icon=":material/warning:"):
            with st.container(height=150 if len(upload.unusable) > 5 else "content", border=False):
                st.text("\n".join(upload.unusable[:_MOST_LISTED]))
            csv_button(pd.DataFrame({"row": upload.unusable}), "rows-left-out", "Download the whole list")
    return True
