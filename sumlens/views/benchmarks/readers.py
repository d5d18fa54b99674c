"""What a reader gets from each model's summary, which ROUGE does not measure."""

import streamlit as st

from sumlens.views.measured import tables


def show() -> None:
    results = tables.shipped("readers")
    tables.say_if_outdated(results)
    for key, table in results.tables.items():
        st.subheader(table.title, anchor=False)
        st.caption(table.method)
        tables.show(table, f"readers-{key}")
    tables.provenance(results)
