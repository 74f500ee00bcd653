import re
from pathlib import Path

import numpy as np
import pytest

from segmentation import analyze
from segmentation.evidence.checks import CHECKS
from tests.tables import blobs, cloud, sample, statuses, two_rings

RNG = np.random.default_rng(0)


def with_twins():
    table = cloud(400, 2)
    return table.assign(**{name: table["x0"] + 0.1 * RNG.normal(size=400) for name in ("x2", "x3")})


TROUBLE = {
    "smooth-drops": (cloud(), {"k": 3}),
    "near-equal-sizes": (cloud(), {"k": 2}),
    "no-gap": (cloud(), {"k": 3}),
    "weak-silhouette": (cloud(300, 8), {"k": 3}),
    "criteria-disagree": (cloud(), {"k": 3}),
    "search-unsettled": (cloud(300, 6), {"k": 8, "restarts": 1}),
    "unstable-segment": (cloud(300, 5), {"k": 6}),
    "tiny-segment": (blobs([400, 2], apart=90)[0], {"k": 2, "outliers": "keep"}),
    "dominant-column": (cloud() * [100, 1, 1], {"scaling": "raw", "k": 3}),
    "scaling-sensitive": (np.exp(1.3 * cloud()), {"k": 3}),
    "restates-column": (
        cloud(400, 2).assign(member=RNG.random(400) < 0.5),
        {"columns": ["x0", "x1", "member"], "k": 2},
    ),
    "method-disagrees": (sample("rings").frame, {}),
    "no-outcome-link": (cloud().assign(churn=RNG.integers(2, size=600)), {"k": 3}),
    "rows-affected": (cloud().assign(x0=np.where(RNG.random(600) < 0.2, np.nan, RNG.normal(size=600))), {"k": 3}),
}


@pytest.fixture(scope="module")
def clean():
    return analyze(sample("clear").frame)


@pytest.mark.parametrize("code", [check.code for check in CHECKS])
def test_each_check_warns_on_its_trouble_and_not_on_a_clean_file(code, clean):
    table, options = TROUBLE[code]
    finding = analyze(table, **options).finding(code).to_dict()
    assert finding["status"] == "warn"
    assert finding["next_step"]
    assert statuses(clean)[code] != "warn"


def test_each_check_has_a_section_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "checks.md").read_text(encoding="utf-8")
    assert re.findall(r"^## `(.+)`", page, re.M) == [check.code for check in CHECKS]


def test_hints_pass_with_a_note_under_a_natural_verdict():
    finding = analyze(blobs([100, 100, 100])[0]).finding("near-equal-sizes")
    assert finding.status == "pass"
    assert "only a hint" in finding.message


def test_warnings_with_one_cause_are_told_once():
    [(lead, others)] = analyze(sample("smooth").frame, k=3).warnings
    assert lead.code == "no-gap"
    assert "weak-silhouette" in [other.code for other in others]


def test_tied_cuts_are_not_blamed_on_the_restarts():
    finding = analyze(two_rings(), scaling="raw", k=2).finding("search-unsettled")
    assert (finding.status, "tied" in finding.message) == ("warn", True)


def test_near_duplicates_count_as_one_dominant_column():
    assert "x0, x2 and x3 are near-duplicates" in analyze(with_twins(), k=3).finding("dominant-column").message


def test_a_check_that_does_not_apply_is_not_a_pass():
    found = statuses(analyze(blobs([50, 50])[0], method="ward"))
    assert found["search-unsettled"] == found["no-outcome-link"] == "not_applicable"
