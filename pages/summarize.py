"""One model's summary, and the article with its picks in place."""

import streamlit as st

from sumlens.views import article, controls, navigation, results, summaries, word_coverage

navigation.begin_page(
    "Summarize", "Paste or upload an article. The summary is made of its own sentences, word for word."
)
left, right = st.columns([2, 3], gap="large")
with left:
    text = controls.article_input(height=220)
    name = controls.model_picker()
    request = controls.request(text)

with right:
    st.subheader("Summary", anchor=False)
    if request is None:
        st.info("Paste or upload an article, or choose a sample, and its summary appears here.")
    elif result := results.summarize(name, request):
        summaries.full(result)
        article.show(result.summary)
        if result.summary.words:
            with left:
                word_coverage.show(result.summary)
