"""The corpus to evaluate: the user's file, held in the session's memory, or one made of the samples."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import pandas as pd
import streamlit as st

from sumlens.samples import samples
from sumlens.views.corpus.work import Work
from sumlens.views.downloads import as_csv, csv_button
from sumlens.views.style import counted, literal
from summarizers import InputError
from summarizers.corpora.corpus import Article, Columns, NoSummaries, Upload, read_upload
from summarizers.corpora.formats.files import limited_rows
from summarizers.corpora.predictions import Predictions, uploaded_predictions
from summarizers.evaluation.oracle import LONGEST_REFERENCE
from summarizers.text.files import MAX_UPLOAD_BYTES
from summarizers.text.language import looks_english

MOST_ARTICLES = 1000
_SUFFIXES = ("csv", "tsv", "txt", "json", "jsonl", "gz", "parquet", "xlsx")
_USUAL = {
    "article": "article, text or document",
    "summary": "summary, highlights or abstract",
    "id": "id",
    "domain": "domain",
}
_SPOKEN, _MOST_LISTED = ("Meeting", "Earnings"), 1000
_HEADER_ROWS, _MOST_SAVED = 20, 10
# The browser stores the open file's name. If a session that has opened no file finds one, the page was reloaded.
_NOTE_SCRIPT = """
export default function ({ data, setStateValue }) {
  if (data.opened) sessionStorage.setItem("sumlens-corpus", data.name);
  const noted = sessionStorage.getItem("sumlens-corpus");
  if (!data.opened && noted) setStateValue("lost", noted);
}
"""
_FILE, _OPENED, _SAVED = "corpus-file", "corpus-files-opened", "corpus-saved-uploads"


@dataclass
class _File:
    """An uploaded corpus. It is kept here because the upload widget forgets its file when the page changes."""

    name: str
    content: bytes = field(repr=False)
    is_sample: bool = False
    cut: bool = False  # whether the user chose to go on with the first articles of a file past the limit
    saved: dict[str, Predictions] = field(default_factory=dict)  # other systems' summaries of it, by name
    saved_faults: list[str] = field(default_factory=list)  # why the latest files of summaries were refused
    asked: object = None  # the columns and saved summaries that the fields below were read with
    upload: Upload | InputError | None = None
    header: list[str] = field(default_factory=list)
    foreign: int = 0
    work: Work | None = None

    def read(self, columns: Columns) -> Upload | InputError:
        if self.upload is None or (columns, self.saved) != self.asked:
            try:
                upload = _without_unfit_summaries(self._with_saved(self._articles(columns)))
            except InputError as error:
                self.upload = error
            else:
                articles = upload.articles[:MOST_ARTICLES]
                self.foreign = sum(not all(map(looks_english, (one.text, *one.references[:1]))) for one in articles)
                self.upload, self.work = upload, Work(articles, self.work)
            self.asked, self.header = (columns, dict(self.saved)), self._header(columns)
        return self.upload

    def _articles(self, columns: Columns) -> Upload:
        try:
            return read_upload(self.content, self.name, columns)
        except NoSummaries:
            return read_upload(self.content, self.name, columns, need_references=False)

    def _with_saved(self, upload: Upload) -> Upload:
        """Attach the saved summaries, suffixing their names so that none clashes with a model's.

        A file that doesn't match the corpus is dropped, and the reason is added to `saved_faults`.
        """
        articles = [
            replace(one, outputs={f"{name} (column)": text for name, text in one.outputs.items()})
            for one in upload.articles
        ]
        rows = len(articles) + len(upload.unusable) if len(articles) <= MOST_ARTICLES else None
        for name, file in list(self.saved.items()):
            try:
                articles[:MOST_ARTICLES] = file.added_to(articles[:MOST_ARTICLES], f"{name} (file)", rows)
            except InputError as error:
                self.saved_faults.append(str(error))
                del self.saved[name]
        return Upload(articles, upload.unusable)

    def _header(self, columns: Columns) -> list[str]:
        """Return the column names in the first rows. In JSON they may differ from row to row."""
        names: list[str] = []
        with suppress(InputError):  # reading the whole file has reported it
            for row in islice(limited_rows(self.content, self.name, columns, MAX_UPLOAD_BYTES), _HEADER_ROWS):
                names += map(str.strip, row.header)
        return list(dict.fromkeys(filter(None, names)))


def _summary_fault(article: Article) -> str | None:
    if article.text in article.references:
        return "the summary is the article itself; the two need different columns"
    if (size := max(map(len, article.references), default=0)) > LONGEST_REFERENCE:
        return f"the summary has {size:,} characters; the limit is {LONGEST_REFERENCE:,}"
    for name, text in article.outputs.items():
        if len(text) > LONGEST_REFERENCE:
            return f"the summary of {name} has {len(text):,} characters; the limit is {LONGEST_REFERENCE:,}"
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
        f"A file of up to {MOST_ARTICLES:,} articles, with or without summaries. It is kept in memory only.",
        _SUFFIXES, key=key, on_change=_take, args=(key,),
    )  # fmt: skip


def _take(key: str) -> None:
    if upload := st.session_state[key]:
        _open(_File(upload.name, upload.getvalue()))


def _open(file: _File | None) -> None:
    """Make this the open file. Raising the counter gives the uploader and column boxes new keys, which clears them."""
    st.session_state.update({_FILE: file, _OPENED: st.session_state.get(_OPENED, 0) + 1})


def current() -> Work | None:
    """Show the file's details and problems, and return its Work, or None if it can't be evaluated yet."""
    file = st.session_state[_FILE] = st.session_state.get(_FILE) or _File("sample.csv", _sample_file(), is_sample=True)
    _warn_if_lost(file)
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
    outputs_key = f"corpus-outputs-{st.session_state[_OPENED]}"
    named = Columns(**{role: st.session_state.get(key) or None for role, key in keys.items()})  # type: ignore[arg-type]
    with st.spinner("Reading the file…"):
        upload = file.read(replace(named, outputs=tuple(st.session_state.get(outputs_key, ()))))
    size = f" · {counted(len(upload.articles), 'article')}" if isinstance(upload, Upload) else ""
    heading.markdown(f":material/description: {literal(file.name)}{size}", width="content")
    heading.button("Close", on_click=_open, args=(None,), type="tertiary", icon=":material/close:")
    problems = st.container()
    _column_boxes(keys, file.header, expanded=not isinstance(upload, Upload) and bool(file.header))
    _saved_inputs(file, outputs_key)
    with problems:
        if isinstance(upload, InputError):
            st.error(literal(str(upload)))
            return None
        return file.work if _usable(file, upload) else None


def _warn_if_lost(file: _File) -> None:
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


def _saved_inputs(file: _File, outputs_key: str) -> None:
    key = f"corpus-saved-{st.session_state.get(_SAVED, 0)}"
    with st.expander("Add another system's summaries", key="corpus-saved"):
        left, right = st.columns(2)
        left.multiselect("Columns that hold them", file.header, key=outputs_key, wrap=True, persist_state="session")
        right.file_uploader(
            "Or files: an id and a summary in each row, or plain text with a summary a line",
            accept_multiple_files=True, key=key, on_change=_take_saved, args=(file, key),
        )  # fmt: skip
        with right.container(horizontal=True):
            for place, name in enumerate(file.saved):
                st.button(
                    f"Remove {literal(name)}", key=f"corpus-remove-{place}", on_click=_remove, args=(file.saved, name),
                    type="tertiary", icon=":material/close:",
                )  # fmt: skip
        for fault in file.saved_faults:
            st.error(literal(fault))


def _take_saved(file: _File, key: str) -> None:
    file.saved_faults = []
    for upload in st.session_state[key]:
        try:
            found = uploaded_predictions(upload.getvalue(), upload.name)
        except InputError as error:
            file.saved_faults.append(str(error))
            continue
        if len(file.saved) < _MOST_SAVED or found.name in file.saved:
            file.saved[found.name] = found
        else:
            file.saved_faults.append(f"{upload.name} was left out: this page takes up to {_MOST_SAVED} such files.")
    st.session_state[_SAVED] = st.session_state.get(_SAVED, 0) + 1  # a new key empties the widget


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
    if not upload.articles[0].references:
        st.info(
            "The file has no column with a usual name for summaries, so it is scored by the measures that need none. "
            "If it has summaries, choose their column under Name the columns."
        )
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


def _remove(saved: dict[str, Any], name: str) -> None:
    saved.pop(name, None)
