"""Several models on one article."""

import streamlit as st

from sumlens.views import comparison, controls, navigation, results

navigation.begin_page("Compare", "See what each model picks from the same article, and where they agree.")
left, right = st.columns(2, gap="medium")
with left:
    text = controls.article_input(height=200)
    article = controls.article_or_sample()
with right:
    typed = controls.reference_input()
    reference = typed if text.strip() else typed or article.reference
    names = controls.models_picker()
    request = controls.request(article.text)

with st.container(key="summary"):
    st.subheader("Summaries", anchor=False)
if request is None:
    controls.explain_no_request()
elif not names:
    st.info("Choose at least one model.")
else:
    found = [results.summarize(name, request) for name in names]
    if reference:
        found.append(results.summarize("oracle", request, reference))
    if compared := [result for result in found if result]:
        comparison.show(compared, reference)
