import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

# Each page stops where it first asks for a model's runtime, so what it has drawn by then was drawn without one.
STOPPED_AT_THE_MODELS = """
import json, sys
import streamlit as st
from streamlit.testing.v1 import AppTest

class Gate:
    def find_spec(self, name, *_):
        if name in ("torch", "transformers", "onnxruntime"):
            st.text("loading")
            st.stop()

def drawn(page):
    assert not page.exception, page.exception
    return [page.header[0].value if page.header else None, bool(page.text_area), "loading" in page.text.values]

sys.meta_path.insert(0, Gate())
page = AppTest.from_file(sys.argv[1], default_timeout=100).run()
found = {name: drawn(page.switch_page(f"pages/{name}.py").run()) for name in sys.argv[2:]}
page.switch_page("pages/summarize.py").run()
found["pasted"] = drawn(page.text_area(key="article").set_value("Rain fell.").run())
print(json.dumps(found))
"""


def test_every_page_paints_before_the_models_load():
    names = [path.stem for path in (ROOT / "pages").glob("*.py")]
    found = json.loads(subprocess.check_output([sys.executable, "-c", STOPPED_AT_THE_MODELS, ROOT / "app.py", *names]))
    assert [found[name][0] for name in names] == [name.capitalize() for name in names]
    assert [found[name][2] for name in ("summarize", "benchmarks")] == [False] * 2
    assert [found[name][1:] for name in ("compare", "attention", "decoders", "pasted")] == [[True, True]] * 4


FIRST_SUMMARY = """
import sys
from streamlit.testing.v1 import AppTest

page = AppTest.from_file(sys.argv[1], default_timeout=100).run()
page.text_area(key="article").set_value("Rain fell on the town. The river rose over its banks.").run()
assert not page.exception, page.exception
print("onnxruntime" in sys.modules, "torch" in sys.modules)
"""


def test_the_first_summary_is_made_without_torch():
    assert subprocess.check_output([sys.executable, "-c", FIRST_SUMMARY, ROOT / "app.py"]).split() == [
        b"True",
        b"False",
    ]
