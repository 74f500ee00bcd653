"""Runs the Python and `segmentation` examples in the README and the docs, and follows their links."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from segmentation import analyze, read_table

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```(python|console)\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.fixture
def folder(tmp_path, samples, monkeypatch):
    """The files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(samples, "sample_data")
    shutil.copy(samples / "synthetic_order_log.csv", "orders.csv")
    for name in ("customers.csv", "march.csv"):
        shutil.copy(samples / "synthetic_clear_groups.csv", name)
    analysis = analyze(table := read_table("customers.csv"))
    Path("model.json").write_text(analysis.model.to_json(), encoding="utf-8")
    Path("february").mkdir()
    table.join(analysis.labels).to_csv("february/labels.csv", index=False)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, folder, command):
    for language, code in examples(page):
        if language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "console" else ():
            status, _, errors = command(*shlex.split(line)[1:])
            assert status == 0, errors


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
