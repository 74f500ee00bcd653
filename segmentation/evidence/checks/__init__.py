"""Every check, most serious first. A new one needs a function, a line here, a docs section and a test."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from segmentation.evidence.checks import inputs, repeatability, separation
from segmentation.evidence.checks.finding import Answer, Case, Finding

__all__ = ["CHECKS", "Case", "Finding", "run_checks"]


class Check(NamedTuple):
    """`alarm` is its title when it warns. `causes` are the earlier checks whose warning would explain this one's."""

    code: str
    title: str
    alarm: str
    run: Callable[[Case], Answer]
    causes: tuple[str, ...] = ()


CHECKS = (
    Check("dominant-column", "Balance between the inputs", "One input outweighs the rest", inputs.dominant_column),
    Check(
        "restates-column", "Segments that repeat a column", "A segment only repeats a column", inputs.restates_column
    ),
    Check("tiny-segment", "Very small segments", "Too small a segment", repeatability.tiny_segment),
    Check("no-gap", "Gaps between the segments", "Not shown to be separate groups", separation.no_gap),
    Check(
        "unstable-segment",
        "Stability on resampling",
        "Not every segment is stable",
        repeatability.unstable_segment,
        ("tiny-segment",),
    ),
    Check("search-unsettled", "Agreement between searches", "Searches disagree", repeatability.search_unsettled),
    Check("no-outcome-link", "Link to an outcome", "No link to the outcome", inputs.no_outcome_link),
    Check("rows-affected", "Rows left out or filled in", "Many rows left out or filled in", inputs.rows_affected),
    Check(
        "scaling-sensitive",
        "Effect of the scaling",
        "The scaling changes the answer",
        repeatability.scaling_sensitive,
        ("dominant-column", "no-gap"),
    ),
    Check("method-disagrees", "Other methods", "Other methods disagree", separation.method_disagrees, ("no-gap",)),
    Check(
        "weak-silhouette", "Overlap between segments", "The segments overlap", separation.weak_silhouette, ("no-gap",)
    ),
    Check("smooth-drops", "A break in the drop table", "No elbow marks a k", separation.smooth_drops, ("no-gap",)),
    Check("criteria-disagree", "Agreement on k", "The rules for k disagree", separation.criteria_disagree, ("no-gap",)),
    Check("near-equal-sizes", "Segment sizes", "Nearly equal sizes", separation.near_equal_sizes, ("no-gap",)),
)


def run_checks(case: Case) -> list[Finding]:
    """Warnings first, then passes, then the checks that do not apply."""
    # Where the segments cut through real groups, the scaling or the method is to blame, and the rest follows.
    root = "dominant-column" if case.suggested_scaling else "method-disagrees" if case.suggested_method else None
    findings: dict[str, Finding] = {}
    for check in sorted(CHECKS, key=lambda check: check.code != root):
        answer, told_under = check.run(case), None
        symptom = check.code in ("no-gap", "unstable-segment", "search-unsettled")
        for cause in (*check.causes, *([root] if symptom and root else [])):
            if answer.status == "warn" and cause in findings and findings[cause].status == "warn":
                told_under = told_under or findings[cause].told_under or cause
        title = check.alarm if answer.status == "warn" else check.title
        findings[check.code] = Finding(**vars(answer), code=check.code, title=title, told_under=told_under)
    return sorted(findings.values(), key=lambda finding: ("warn", "pass", "not_applicable").index(finding.status))
