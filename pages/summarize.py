"""The Summarize page: one model's summary, and the article with the picked sentences highlighted."""

from dataclasses import replace

import streamlit as st

from sumlens.views import article, controls, navigation, results, summaries, word_coverage

navigation.begin_page(
    "Summarize", "Paste or upload an article. The summary is made of its own sentences, word for word."
)
# The panels stack in this order on a narrow screen. On a wide one, style.css sets them in two columns.
panels = st.container(key="panels")
with panels.container(key="inputs"):
    text = controls.article_input(height=200)
    name = controls.model_picker()
    request = controls.request(text)

result = None
with panels.container(key="summary"):
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.subheader("Summary", anchor=False, width="content")
        request = request and controls.question(replace(request, keeps_apart=True))
    if request is None:
        controls.explain_no_request()
    elif result := results.summarize(name, controls.outline_switch(request)):
        summaries.full(result)

if result:
    with panels.container(key="why"):
        if result.summary.words:
            word_coverage.show(result.summary)
    with panels.container(key="in-article"):
        article.show(result.summary)
