"""The Decoders page: the pointer against SeqLab, step by step on one article and on average over a corpus."""

import streamlit as st

from sumlens.views import navigation, results
from sumlens.views.inspection import curves, inputs, layouts, pointer

navigation.begin_page(
    "Decoders", "Two ways to pick sentences: a pointer remembers what it has taken, and SeqLab scores each on its own."
)
layouts.watch_width()
request, _ = inputs.article()
st.subheader("Step by step", anchor=False)
pointer_name, seqlab_name = pointer.model_pair()

if request is None or (pointed := results.summarize(pointer_name, request)) is None:
    request = None
elif len(pointed.summary.document.sentences) - len(pointed.summary.skipped) == 1:
    st.info(
        "This text has only one sentence to pick, so both decoders take it and there are no steps to compare. "
        "Paste a longer article, or choose a sample."
    )
    request = None
elif labelled := results.summarize(seqlab_name, request):
    pointer.show(pointed.summary, labelled.summary, request)
curves.show(pointer_name, seqlab_name, request)
