"""The Compare page: several models' summaries of one article."""

import streamlit as st

from sumlens.views import comparison, controls, navigation, results, written

navigation.begin_page(
    "Compare", "See what each model picks from the same article, where they agree, and how your own summary does."
)
left, right = st.columns(2, gap="medium")
with left:
    text = controls.article_input(height=200)
    article = controls.article_or_sample()
with right:
    typed = controls.reference_input()
    reference = typed if text.strip() else typed or article.reference
    pasted = written.pasted_input()
    names, systems = controls.models_picker(), written.systems_picker()
    request = controls.request(article.text)

with st.container(key="summary"):
    st.subheader("Summaries", anchor=False)
if request is None:
    controls.explain_no_request()
elif not (names or systems or pasted):
    st.info("Choose at least one model.")
elif lead := results.summarize("lead", request):  # run only to get the article split into sentences
    found = [results.summarize(name, request) for name in names]
    if reference:
        found.append(results.summarize("oracle", request, reference))
    document = lead.summary.document
    picked, others = [result for result in found if result], written.collect(document, systems, pasted)
    if picked or others:
        comparison.show(document, picked, others, reference)
