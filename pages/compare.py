"""Several models on one article."""

import streamlit as st

from sumlens.views import comparison, controls, navigation, results

navigation.begin_page("Compare", "See what each model picks from the same article, and where they agree.")
left, right = st.columns([3, 2], gap="large")
with left:
    text = controls.article_input(height=170)
with right:
    reference = controls.reference_input()
    request = controls.request(text)
names = controls.models_picker()

if request is None:
    st.info("Paste or upload an article, or choose a sample, to compare the models on it.")
elif not names:
    st.info("Choose at least one model.")
else:
    found = [results.summarize(name, request) for name in names]
    if reference:
        found.append(results.summarize("oracle", request, reference))
    if compared := [result for result in found if result]:
        comparison.show(compared, reference)
