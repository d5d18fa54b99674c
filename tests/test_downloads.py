import csv

import pandas as pd

from sumlens import exports
from sumlens.views.downloads import as_csv
from summarizers.evaluation.results import Column


def test_a_formula_stays_text_and_a_negative_number_a_number():
    table = pd.DataFrame({"=name": ["=1+1", " @cmd", "café, plain"], "gain": [-0.5, 1.0, 2.0]})
    rows = list(csv.reader(as_csv(table).decode("utf-8-sig").splitlines()))
    assert rows == [["'=name", "gain"], ["'=1+1", "-0.5"], ["' @cmd", "1.0"], ["café, plain", "2.0"]]


def test_markdown_and_latex_keep_text_as_text_and_set_figures_right():
    rows = [
        {"name": "[a](b) <i>|\n*c*", "gain": -0.5, "gain_low": -1, "gain_high": 0.25},
        {"name": r"\input{x} & $5_# ~^%", "gain": None},
    ]
    lines = exports.lines_of(rows, {"name": Column("Name"), "gain": Column("Gain (%)", 1, signed=True)})
    assert exports.markdown(lines).splitlines()[1:3] == [
        "|---|---:|",
        r"| [a]\(b) \<i\>\| \*c\* | -0.5 [-1.0, +0.2] |",
    ]
    assert exports.latex(lines).splitlines()[:6] == [
        r"\begin{tabular}{lr}",
        r"\hline",
        r"Name & Gain (\%) \\",
        r"\hline",
        r"{}[a](b) \textless{}i\textgreater{}\textbar{} *c* & $-$0.5 [$-$1.0, +0.2] \\",
        r"\textbackslash{}input\{x\} \& \$5\_\# \textasciitilde{}\textasciicircum{}\% &  \\",
    ]
