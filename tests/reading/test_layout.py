"""Finding the table among titles, totals and damaged rows."""

import pandas as pd
import pytest

from segmentation.errors import InputError
from segmentation.reading import read_file, read_table

HEADER = "name,age,spend\n"
BODY = "Ann,31,10.5\nBob,45,20\nCy,28,7.25\nDi,52,100\n"
CLEAN = pd.DataFrame({"name": ["Ann", "Bob", "Cy", "Di"], "age": [31, 45, 28, 52], "spend": [10.5, 20, 7.25, 100]})


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Customers\n\n" + HEADER + BODY, "1 row above"),
        ("Report,Customers\nExported,2024-01-31\nRows:,4\n" + HEADER + BODY, "3 rows above"),
        ('"A title\nover two lines",,\n' + HEADER + BODY, "1 row above"),
        ("X1,X2,X3\n" + HEADER + BODY, "1 row above"),
        ("Who,Who,Money\n" + HEADER + BODY, "1 row above"),
        ("sep=,\n" + HEADER + BODY, "1 row above"),
        (HEADER + ",-,-\n" + BODY, "units"),
        (HEADER + BODY.replace("Cy", "Subtotal,,30.5\nCy"), "1 row of subtotals"),
        (HEADER + ",years,EUR\n" + BODY, "units"),
        (HEADER + BODY + "Total,,137.75\n", "below the data"),
        (HEADER + BODY + "Total,156,137.75\nAverage,39,34.44\n", "2 rows of totals"),
        (HEADER + BODY + ",156,137.75\n", "below the data"),
        (HEADER + BODY + "\n,,137.75\n\nSource: CRM\n", "2 rows of totals"),
        (HEADER + BODY + "(4 rows affected)\n", "below the data"),
        (HEADER + BODY.replace("Cy", HEADER + "Cy"), "1 repeat"),
        (HEADER + BODY.replace("Cy", "\n  \n,,\nCy"), "3 empty rows"),
    ],
)
def test_what_is_not_data_is_skipped_and_noted(text, note):
    sheet = read_file(text.encode())
    pd.testing.assert_frame_equal(sheet.frame, CLEAN)
    assert note in " ".join(sheet.notes)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY.replace("\n", ",\n"),
        (HEADER + BODY).replace("\n", ",\n") + ",,,\n" * 300,
        (HEADER + BODY).replace("\n", "\r"),
        (HEADER + BODY).replace(",", " , "),
        (HEADER + BODY).replace(",", "   "),
        '"name", "age", "spend"\n' + BODY.replace(",3", ', "3').replace("1,", '1",'),
    ],
)
def test_padding_changes_nothing(text):
    pd.testing.assert_frame_equal(read_table(text.encode()), CLEAN)


@pytest.mark.parametrize("row", ["Total,33,9", "Eve,,", "Eve", ",33,9", "Eve,unknown,not given", "\nEve,,"])
@pytest.mark.parametrize("text", [HEADER + BODY + "{}\n", HEADER + "{}\n" + BODY])
def test_an_odd_customer_at_either_end_is_kept(text, row):
    assert len(read_table(text.format(row).encode())) == 5


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["Column 1", "Column 2", "Column 3"], 4),
        ("id,10,20\n1,5,6\n2,7,8\n", ["id", "10", "20"], 2),
        ("1,not given,3\n4,5,6\n7,8,9\n1,2,3\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("yes,no\nno,no\nyes,yes\n", ["Column 1", "Column 2"], 3),
        ("likes,buys\nno,no\nyes,yes\n", ["likes", "buys"], 2),
        ("name,2023,2024\n" + BODY, ["name", "2023", "2024"], 4),
        ("0,1,2\n1.5,2,3\n4,5,6\n", ["0", "1", "2"], 2),
        (",age, age \n" + BODY, ["Column 1", "age", "age (2)"], 4),
        ("a,a,a (2)\n" + BODY, ["a", "a (3)", "a (2)"], 4),
        ("BMI,<b>,=1+1\n1,2,3\n", ["BMI", "<b>", "=1+1"], 1),
        ("spend\n1,5\n2,25\n", ["spend"], 2),
        ("full name\nAnn Lee\nBob Ray\n", ["full name"], 2),
    ],
)
def test_names(text, names, rows):
    frame = read_table(text.encode())
    assert (list(frame), len(frame)) == (names, rows)


def test_the_header_row_can_be_set():
    assert len(read_table((HEADER + BODY).encode(), header_row=0)) == 5
    assert list(read_table((HEADER + BODY).encode(), header_row=2)) == ["Ann", "31", "10.5"]
    with pytest.raises(InputError, match="Row 9 is empty"):
        read_table((HEADER + BODY).encode(), header_row=9)


@pytest.mark.parametrize("above", [0, 200])
@pytest.mark.parametrize("names", [['"Ann', "Bob", "Cy"], ['"Ann', "Bob", 'Cy"'], ['"Big" Ann', 'Bob 5"', "Cy"]])
def test_a_stray_quote_swallows_no_row(names, above):
    text = HEADER + "Di,1,2\n" * above + "".join(f"{name},{age},1\n" for age, name in enumerate(names))
    assert read_table(text.encode())["age"].tolist()[above:] == [0, 1, 2]


def test_quotes_that_never_close_are_refused():
    with pytest.raises(InputError, match="never close"):
        read_table(b"a,b\n" + b'1","2\n' * 3000)


def test_a_quoted_cell_may_hold_lines_and_separators():
    frame = read_table(b'id,address,spend\n1,"1 High St,\nLeeds, UK",5\n2,"say ""hi""",6\n')
    assert frame["address"].tolist() == ["1 High St,\nLeeds, UK", 'say "hi"']


@pytest.mark.parametrize("copies", [1, 100])
def test_a_long_row_is_refused_and_a_short_one_noted(copies):
    line = 4 * copies + 2
    with pytest.raises(InputError, match=f"Line {line} has 4 cells"):
        read_table((HEADER + BODY * copies + "Lee, Eve,30,5\n" + BODY).encode())
    sheet = read_file((HEADER + BODY * copies + "Eve,30\n" + BODY).encode())
    assert sheet.cells.iloc[line - 2].tolist() == ["Eve", "30", ""]
    assert f"line {line}" in sheet.notes[0]
