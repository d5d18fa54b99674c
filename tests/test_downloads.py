import csv

import pandas as pd

from sumlens.views.downloads import as_csv


def test_a_formula_stays_text_and_a_negative_number_a_number():
    table = pd.DataFrame({"=name": ["=1+1", " @cmd", "café, plain"], "gain": [-0.5, 1.0, 2.0]})
    rows = list(csv.reader(as_csv(table).decode("utf-8-sig").splitlines()))
    assert rows == [["'=name", "gain"], ["'=1+1", "-0.5"], ["' @cmd", "1.0"], ["café, plain", "2.0"]]
