import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purenn import DataError, Table
from purenn.data.cells import read_date, read_number
from purenn.data.columns import Style, kind_of, read_column
from purenn.data.layout import parse

DAY = (datetime.date(2024, 3, 31) - datetime.date(1970, 1, 1)).days


def column(*cells):
    return Table(["c"], [[cell] for cell in cells], "t.csv", range(2, len(cells) + 2))


def values(table):
    return read_column(table, "c", kind_of(table, "c"))[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["1234", "-5.5", ""],
        ["1,234", "-5.5", "NA"],
        ["1.234", "-5,5", "?"],
        ["1 234", "−5,5", "-"],
        ["1\u202f234,0", "5,5-", "null"],
        ["1'234", "(5.5)", "None"],
        ["$1,234.00", "-$5.50", "n/a"],
        ["1.234,00 €", "-5,5", "#N/A"],
        ["CHF 1234", "CHF (5.50)", ""],
        ["1234%", "-5.5 %", "nan"],
        ["1 234", "-5.5", ":"],
        ["1234 kg", "-5.5kg", "."],
        ["1.234E+03", "-55e-1", ""],
        ["１２３４", "-5.50", ""],
        [1234, -5.5, "?"],
    ],
)
def test_numbers_in_the_usual_spellings(cells):
    assert values(column(*cells)) == [1234, -5.5, None]


@pytest.mark.parametrize(
    ("cell", "share"),
    [
        *((cell, 0) for cell in ["2024-03-31", "2024/3/31", "31/03/2024", "3/31/24"]),
        *((cell, 0) for cell in ["31.3.2024", "31-Mar-24", "Sunday, March 31st, 2024"]),
        ("2024-03-31T18:00:00.000Z", 0.75),
        ("2024-04-01 00:30+06:30", 0.75),
        ("3/31/2024 12:00 AM", 0),
        ("Mar 2024", -30),
        ("2024-03", -30),
        ("Mar-24", -30),
        ("2024Q2", 1),
        ("2024-q1", -90),
        ("31Mar2024", 0),
        ("31.3.24", 0),
    ],
)
def test_dates_in_the_usual_spellings(cell, share):
    assert values(column(cell, "")) == [DAY + share, None]


@given(st.dates(datetime.date(1000, 1, 1)))
def test_every_date_is_read_back(date):
    days = date.toordinal() - datetime.date(1970, 1, 1).toordinal()
    assert read_date(f"{date:%m/%d/%Y}").values["month-first"] == days
    assert read_date(f"{date:%d %B %Y}").values["day-first"] == days


@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_every_amount_is_read_back(cents, marks):
    cells = [f"{c / 100:,.2f}".translate(str.maketrans(",.", marks)) for c in cents]
    assert values(column(*cells)) == [c / 100 for c in cents]


@pytest.mark.parametrize(
    "typo", ["3,5o4", "35o", "inf", "1e999", "#DIV/0!", "1_0", "2,5", "12%", "about 3"]
)
def test_one_typo_is_an_error_with_its_place(typo):
    with pytest.raises(DataError, match='line 5, column "c"'):
        values(column("1.5", "2.5", "3", typo, "4.5"))


def test_a_typo_is_found_in_a_long_column_and_among_dates():
    with pytest.raises(DataError, match="line 5002"):
        values(column(*map(str, range(5000)), "5ooo"))
    with pytest.raises(DataError, match=r"line 4.* not a date"):
        values(column("2024-01-30", "2024-01-31", "2024-02-30"))


@pytest.mark.parametrize(
    ("text", "way_out", "spelling", "first"),
    [
        ('c,d\n"1,234",1\n950,2\n', "--decimal", {"number": "."}, 1234),
        ("c\n24/03/31\n24/04/13\n", "year-first", {"date": "year-first"}, DAY),
        ("c,d\n4.485,1.5\n265,2\n", "--decimal", {"number": ","}, 4485),
        ("c\nNov-05\nAug-05\nJul-07\n", "month-day", {"date": "month-day"}, 11_266),
        ("c;d\n1,234;1\n950;2\n", "--decimal", {"number": ","}, 1.234),
        ("c;d\n1.234;1,5\n950;2\n", "--decimal", {"number": ","}, 1234),
        (
            "c,d\n01/04/2024,1\n02/04/2024,2\n",
            "--dates",
            {"date": "day-first"},
            DAY + 1,
        ),
    ],
)
def test_what_the_column_leaves_open_is_asked(text, way_out, spelling, first):
    table = parse(text, "t.csv")
    with pytest.raises(DataError, match=f"(?s)line 2.*ambiguous.*{way_out}"):
        values(table)
    table.spellings = spelling
    assert values(table)[0] == first


def test_three_decimals_in_an_ordinary_file_are_decimals():
    assert values(parse("c,d\n1.234,1\n2.500,2\n", "t.csv")) == [1.234, 2.5]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2.3", "1.2.10", "2.0.1"],
        ["1", "1-", "2", "2-"] * 3,
        ["02134", "90210", "10001"] * 3,
        ["1st", "2nd", "3rd"] * 3,
        ["2. Season"] * 9 + ["1. Day Pass", "3. Family"],
        ["1 low"] * 9 + ["2 high"],
        [*map(str, range(30)), *(f"PC {n}" for n in range(10))],
    ],
)
def test_codes_are_text(cells):
    assert kind_of(column(*cells), "c") == "text"


@pytest.mark.parametrize(("cell", "unit"), [("3o", ""), ("3 lb", "kg"), ("$3", "%")])
def test_a_lone_cell_must_be_in_the_unit_that_was_learned(cell, unit):
    for sound in ["3", f"3{unit}"]:
        assert read_column(column(sound), "c", "number", Style(".", unit))[0] == [3]
    with pytest.raises(DataError, match="line 2"):
        read_column(column(cell), "c", "number", Style(".", unit))


@pytest.mark.parametrize("marks", [",.", ".,", " ,", " .", "'."])
def test_no_amount_is_taken_for_a_date(marks):
    amounts = [f"{cents / 100:,.2f}" for cents in range(100_000, 102_000, 7)]
    cells = [amount.translate(str.maketrans(",.", marks)) for amount in amounts]
    assert [cell for cell in cells if read_date(cell).values] == []


def test_lakhs_are_grouped_by_one_mark_only():
    assert read_number("1,00,000.5").values == {".": 100_000.5}
    assert read_number("1,00.000,").values == {}


def days(*date):
    return (datetime.date(*date) - datetime.date(1970, 1, 1)).days


def test_years_of_two_digits_form_one_span_also_when_predicting():
    born = column("31/01/40", "31/01/67", "31/01/91", "31/01/03")
    found, style = read_column(born, "c", "date")
    assert found == [days(year, 1, 31) for year in (1940, 1967, 1991, 2003)]
    assert read_column(column("01/02/38"), "c", "date", style)[0] == [days(1938, 2, 1)]


def test_dates_with_points_go_day_first_unless_told_otherwise():
    table = column("02.01.2023", "03.01.2023")
    assert values(table)[0] == days(2023, 1, 2)
    table.spellings["date"] = "month-first"
    assert values(table)[0] == days(2023, 2, 1)


def test_months_that_follow_each_other_and_times_of_day():
    assert values(column("Dec-23", "Jan-24")) == [days(2023, 12, 1), days(2024, 1, 1)]
    assert values(column("06:00", "12:00:00", "6:00 pm")) == [0.25, 0.5, 0.75]


def test_amounts_in_several_units_are_asked_about():
    with pytest.raises(DataError, match=r'"1\.0K" is not a number like "100"'):
        values(column(*map(str, range(100, 130)), *(f"1.{i}K" for i in range(9))))
