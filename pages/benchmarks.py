"""The Benchmarks page: the results of the shipped experiments."""

from sumlens.views import navigation
from sumlens.views.benchmarks import abstractive, claims, files, metrics, papers, rankings, readers, speed
from sumlens.views.measured import tables

navigation.begin_page(
    "Benchmarks", "How close each model comes to summaries that people wrote, on articles it never saw."
)
tables.add_style()
main = tables.shipped("main")
views = {
    "Scores": lambda: rankings.show(main),
    "Readers": readers.show,
    "Beside the papers": lambda: papers.show(main),
    "The papers' claims": claims.show,
    "Quality against speed": lambda: speed.show(main),
    "Abstractive": abstractive.show,
    "Metrics": metrics.show,
    "All tables": files.show,
}
navigation.tabs(views, "benchmarks-tab")
