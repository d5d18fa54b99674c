"""The wheel, away from the checkout, and the repository as a host runs it."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import lines, open_app, serving

ROOT = Path(__file__).parents[2]
PACKAGES = ("sumlens", "summarizers", "training")
# Python then reads no .pth file and adds no folder of its own, so an editable install of the checkout is out of reach.
APART = ("-S", "-P")
DEPENDENCIES = [sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def target(wheel, tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    flags = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, wheel], check=True)
    return target


@pytest.fixture
def installed(target, monkeypatch):
    """The sumlens script of a fresh install that borrows only the dependencies."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(target), *DEPENDENCIES]))
    return target / "bin" / "sumlens"


def expect_the_whole_app(page, url, news):
    """From a deep link on a cold server: the samples, a checkpoint, the style sheet and the theme."""
    open_app(page, f"{url}/summarize")
    page.get_by_text("News", exact=True).click()
    expect(page.locator(".sl-summary li")).to_have_text(lines("wordcover", news))
    expect(page.locator(".sl-summary")).to_have_css("list-style-type", "none")
    page.mouse.move(0, 0)
    expect(page.get_by_role("button", name="Summarize")).to_have_css("background-color", "rgb(0, 114, 178)")
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)


def test_the_wheel_has_every_file_and_no_stray_module(wheel):
    def files(*folders):
        paths = (path.relative_to(ROOT) for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
        return {path.as_posix() for path in paths if "__pycache__" not in path.parts}

    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == files(*PACKAGES) | {f"sumlens/{name}" for name in {"app.py", *files("pages", ".streamlit")}}


def test_the_wheel_summarizes(installed, tmp_path, news):
    command = [sys.executable, *APART, installed, "summarize", "-"]
    summary = subprocess.check_output(command, cwd=tmp_path, input=news, encoding="utf-8")
    assert summary.splitlines() == lines("wordcover", news)


def test_the_wheel_serves_the_app(page, installed, tmp_path, news):
    with serving(tmp_path, start=(*APART, installed, "app", "--port")) as url:
        expect_the_whole_app(page, url, news)
        page.get_by_role("link", name="Benchmarks").click()
        expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("lstm-pointer")


def test_the_repository_runs_without_being_installed(page, monkeypatch, news):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(DEPENDENCIES))
    with serving(ROOT, start=(*APART, "-m", "streamlit", "run", "app.py", "--server.port")) as url:
        expect_the_whole_app(page, url, news)
