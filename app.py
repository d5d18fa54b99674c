"""Navigation and page settings.

The scripts are in a subfolder of pages/ because a cold Streamlit server sends a link to pages/NAME.py straight to that
script, without running this one.
"""

import streamlit as st

st.set_page_config(page_title="sumlens", page_icon="🔎", layout="wide")

summarize = st.Page("pages/scripts/summarize.py", title="Summarize", url_path="summarize")
compare = st.Page("pages/scripts/compare.py", title="Compare", url_path="compare")
# A default page has no route of its own name, so the default only forwards.
home = st.Page(lambda: st.switch_page(summarize), title="sumlens", default=True, visibility="hidden")
st.navigation([home, summarize, compare], position="top").run()
