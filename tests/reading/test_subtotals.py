"""A sheet with Excel's subtotals gives the clean sheet's rows, and look-alikes stay."""

import io

import pandas as pd
import pytest

from segmentation.reading import read_file

CLEAN = pd.DataFrame(
    {
        "region": ["East"] * 30 + ["West"] * 25 + ["North"],
        "town": ["Ash"] * 10 + ["Elm"] * 20 + ["Ash"] * 25 + ["Oak"],
        "id": [f"c{n}" for n in range(56)],
        "spend": [n * 2.25 + 0.5 for n in range(56)],
    }
)


def with_subtotals(table, by, label):
    if not by:
        return table
    parts = []
    for name, group in table.groupby(by[0], sort=False):
        closing = pd.DataFrame([{by[0]: label.format(name), "spend": group["spend"].sum()}])
        parts += [with_subtotals(group, by[1:], label), closing]
    return pd.concat(parts, ignore_index=True)


@pytest.mark.parametrize("write", [pd.DataFrame.to_csv, pd.DataFrame.to_excel])
@pytest.mark.parametrize("order", [list(CLEAN), ["id", "spend", "town", "region"]])
@pytest.mark.parametrize(
    ("by", "label", "grand", "skipped"),
    [
        (["region"], "{} Total", "Grand Total", 3),
        (["region"], "{} Ergebnis", "Gesamtergebnis", 3),
        (["region"], "Total {}", None, 3),
        (["region", "town"], "{} Total", "Grand Total", 7),
    ],
)
def test_subtotals_are_skipped(write, order, by, label, grand, skipped):
    below = [pd.DataFrame([{"region": grand, "spend": CLEAN["spend"].sum()}])] if grand else []
    write(pd.concat([with_subtotals(CLEAN, by, label), *below])[order], saved := io.BytesIO(), index=False)
    sheet = read_file(saved.getvalue())
    pd.testing.assert_frame_equal(sheet.frame, CLEAN[order])
    assert f"Skipped {skipped} rows of subtotals." in sheet.notes


def test_a_pivot_table_names_each_group_once():
    pivot = with_subtotals(CLEAN, ["region"], "{} Total")
    pivot["region"] = pivot["region"].mask(pivot["region"].duplicated())
    assert read_file(pivot.to_csv(index=False).encode()).frame["id"].tolist() == CLEAN["id"].tolist()


@pytest.mark.parametrize(
    "plans",
    [
        ["Care", "Care", "Care Total", "Basic", "Plus"],
        ["Care", "Care Total", "Home", "Home Total"],
        ["Basic", "Care", "Care Total", "Home", "Home", "Home Total"],
        ["Care", "Care", "Care Total", "Care Total", "Home", "Home Max"],
        ["Care Total", "Home", "Home", "Home Total"],
    ],
)
def test_names_that_only_end_like_a_subtotal_stay(plans):
    table = pd.DataFrame({"plan": plans, "spend": [7.5 + n * n for n in range(len(plans))]})
    pd.testing.assert_frame_equal(read_file(table.to_csv(index=False).encode()).frame, table)
