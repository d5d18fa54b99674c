"""Every table of every results file, as the file describes it."""

import streamlit as st

from sumlens.views.measured import tables
from sumlens.views.style import counted
from summarizers.evaluation.results import result_names


def show() -> None:
    st.caption("Everything that was measured. Open a table, and click a column's name to sort by it.")
    for name in result_names():
        results = tables.shipped(name)
        st.subheader(results.title, anchor=False)
        tables.provenance(results)
        tables.say_if_outdated(results)
        for key, table in results.tables.items():
            if table.rows:
                box = st.expander(
                    f"{table.title} · {counted(len(table.rows), 'row')}", on_change="rerun", key=f"{name}-{key}"
                )
                if box.open:
                    with box:
                        st.caption(table.method)
                        tables.show(table, f"{name}-{key}")
