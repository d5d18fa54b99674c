"""The Attention page: DeepChannel's attention, its greedy steps, and its ranking of any two summaries."""

import streamlit as st

from sumlens.views import navigation, results
from sumlens.views.inspection import attention, greedy, inputs, layouts, ranking
from sumlens.views.inspection.weighing import weigh

navigation.begin_page(
    "Attention",
    "DeepChannel judges a summary by how well each sentence of the article follows from it, and calls that salience.",
)
layouts.watch_width()
request, reference = inputs.article()
names = attention.model_pair(inputs.models("deepchannel"))
if request is None or (result := results.summarize(names[0], request)) is None:
    st.stop()
own = result.summary
if (opening := weigh(names[0], request, own.document, [own.document.sentences[own.steps[0].index]])) is None:
    st.stop()

if len(opening.indices) == 1:
    st.info(attention.nothing_to_share(own, opening.indices[0]))
else:
    attention.show(names, request, own, reference)
    greedy.show(own, opening.indices, request.words)
    ranking.show(request, own, opening.indices)
