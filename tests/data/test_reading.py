import csv
import io
import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purenn import DataError, PurennError, fit, read_table
from purenn.data import table as tables
from purenn.data.layout import parse
from purenn.data.reading import decoded
from purenn.fitting.dataset import from_table

CLEAN = "name,size,kind\nAda,1.5,a\nBob Li,2,b\nCy,3.25,a\n"
ROWS = [["Ada", "1.5", "a"], ["Bob Li", "2", "b"], ["Cy", "3.25", "a"]]


def read(text, **options):
    table = parse(decoded(text.encode(), "t.csv", "utf-8"), "t.csv", **options)
    return table.columns, [list(row.values()) for row in table]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n , , \n"),
        CLEAN.replace("a\n", "a,\n"),
        CLEAN.replace(",", ",,"),
        "\ufeff" + CLEAN,
        "Shoes\n\n" + CLEAN,
        "Shoes,,\nExported,2024-03-01,\n" + CLEAN,
        "# Shoes, by size\n# Measured at home\n" + CLEAN,
        "Who,What,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "sep=|\r\n" + CLEAN.replace(",", "|"),
        CLEAN.replace("\n", "\r\r\n"),
        "A note on the method\n" * 120 + CLEAN,
        "Year,2024,\n" + CLEAN,
        CLEAN.replace("Bob", "\nNAME,size,kind\nBob"),
        CLEAN + "\nTotal,6.75\n",
        CLEAN.replace("kind\n", "kind\n----,-,\n"),
        CLEAN + "Total (3),6.75,\nAverage,2.25,\n\nSource: a shop\n",
        "# by Al, May 2024, v2\n" + CLEAN,
        "```\n" + CLEAN + "```\n",
        "name     size   kind\nAda      1.5    a\nBob Li   2      b\nCy  3.25  a\n",
        '"name" , "size" , "kind" \n"Ada" ,1.5,a\n"Bob Li",2,b\nCy,3.25,"a" \n',
        '  name     size kind\n  Ada      1.5  a\n  "Bob Li" 2    b\n  Cy\t3.25 a \n',
    ],
)
def test_a_file_reads_like_its_clean_twin(text):
    assert read(text) == (["name", "size", "kind"], ROWS)


@pytest.mark.parametrize(
    ("text", "columns", "count"),
    [
        (CLEAN.partition("\n")[2], ["1", "2", "3"], 3),
        ("1,5;2,5\n3,5;4,5\n", ["1", "2"], 2),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", ["1", "2", "3"], 4),
        ("5.1,3.5\n", ["1", "2"], 1),
        ("x,y\n" * 1 + "a,b\n", ["x", "y"], 1),
        ("red,big\nblue,small\n" * 6, ["1", "2"], 12),
        ("colour,size\n" + "red,big\nblue,small\n" * 6, ["colour", "size"], 12),
        ("0,1,2,target\n5.1,3.5,1.4,0\n4.9,3,1.4,1\n", ["0", "1", "2", "target"], 2),
        (
            "land,2022,2023,2024\nPeru,1,7,3\nChad,4,2,6\n",
            ["land", "2022", "2023", "2024"],
            2,
        ),
        (",a,b\n0,1,2\n1,3,4\n", ["(row names)", "a", "b"], 2),
        ('"a" "b"\n"1" 1.5 2\n"2" 3 4\n', ["(row names)", "a", "b"], 2),
        ("name,2022,2023\na,1.5,2.1\nb,1,0.5\n", ["name", "2022", "2023"], 2),
        ("100m,400m,points\n11.2,49,8\n10.9,51,7\n", ["100m", "400m", "points"], 2),
        ("at,Jan 2024,Feb 2024\na,1,2\nb,3,5\n", ["at", "Jan 2024", "Feb 2024"], 2),
        ("at,2020,2019\na,:,1.5\nb,2.5 e,3\n", ["at", "2020", "2019"], 2),
        ("at,1990,2000,2015\na,1,2,4\nb,5,3,3\n", ["at", "1990", "2000", "2015"], 2),
        ("Ada,1815,1852\nAlan,1912,1954\n", ["1", "2", "3"], 2),
        ("9,8,7,6,5\n1,4,2,2,3\n", [*"98765"], 1),
        ("1,2,3,4,5\n2,3,4,5,6\n", [*"12345"], 2),
        (",0,1\n0,2.5,7\n1,3.5,4\n", ["(row names)", "0", "1"], 2),
        ("0,0,no\n0,1,yes\n1,0,yes\n1,1,yes\n", ["1", "2", "3"], 4),
        ("A/5,7.5\n113,8\nPC 17,9\n373,6\n", ["1", "2"], 4),
        ("a,b,red\n" + "1,2,red\n3,4,white\n" * 4, ["a", "b", "red"], 8),
        ("# x y\n1.5 2\n3 4\n", ["x", "y"], 2),
        ("a,,c\n1,2,3\n4,5,6\n", ["a", "2", "c"], 2),
        ("1,2,3,4,5,yes\n" + "4,4,1,3,5,no\n5,3,2,1,1,yes\n" * 4, [*"123456"], 9),
        ("c,y\n" + ("red,no\nblue,yes\n" * 5 + "c,y\n") * 2, ["c", "y"], 20),
        ("name,n\nAlder,1\nBirch,2\nTotal,9\n", ["name", "n"], 3),
        (",,red\n1,2,red\n3,4,blue\n", ["1", "2", "3"], 3),
        ("1,,2\n3,,5\n", ["1", "(empty 2)", "2"], 2),
        ("size\n1,5\n2,5\n", ["size"], 2),
        ("home town\nNew York\nRome\nOslo\n", ["home town"], 3),
        ("Author,Ada\nRows,2\n\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
    ],
)
def test_the_header_is_found_or_found_missing(text, columns, count):
    names, rows = read(text)
    assert (names, len(rows)) == (columns, count)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n2,0,2\n1,1,0\n",
        "0.5,1.0,1.5,c\n" + "3,2,4,a\n1,9,2,b\n" * 4,
        "5.1,3o\n4.9,3\n4.7,3.2\n",
    ],
)
def test_a_first_row_that_could_be_either_is_asked_about(text):
    with pytest.raises(DataError, match=r"(?s)line 1: .*names or data.*--header yes"):
        read(text)
    first = text.partition("\n")[0].split(",")
    assert read(text, header=True)[0] == read(text, header=False)[1][0] == first


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("shades", [1, 200])
def test_the_label_of_pixels_with_no_header_is_found_at_either_end(is_first, shades):
    rows = [[i * (j + 1) % shades for j in range(64)] for i in range(12)]
    rows = [[i % 3, *r] if is_first else [*r, i % 3] for i, r in enumerate(rows)]
    table = parse("\n".join(",".join(map(str, r)) for r in rows), "t.csv")
    schema = from_table(table).schema
    assert (schema.target.name, schema.image) == ("1" if is_first else "65", (8, 8))


def test_the_guess_about_the_header_can_be_overruled():
    assert read("7,3\n1,2\n", header=True) == (["7", "3"], [["1", "2"]])
    assert read("a,b\nc,d\n", header=False) == (["1", "2"], [["a", "b"], ["c", "d"]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3: this row has 2 cells"),
        (b"a,b,c\n1,2,3\n4,5,6,7\n6,7,8\n", "line 3: this row has 4 cells"),
        (b"a,b,c\n1,2\n4,5,6\n6,7,8\n", "line 2: this row has 2 cells"),
        (b"a,b,c,d\n1,2,3\n4,5,6\n", "line [12]: this row has"),
        (b"a,b\n1.5,2,3\n4.5,5,6\n", "line [12]: this row has"),
        (b"a,b\n3,0,5\n4,0,2\n", "line [12]: this row has"),
        (b"1,2,3\n4,5,6,7\n6,7,8,9\n", "line 1: this row has 3 cells"),
        (b'a,b\n1,2\n3,"4\n5,6\n', "line 3: a quote"),
        (b"a,b, A\n1,2,3\n", 'column 3: the name "A" is repeated'),
        (b"a,b\n", "no rows"),
        (b" \n,,\n", "no rows"),
        (b"", "no rows"),
        (
            b"a,b\r1,2\r3,\xe9\r",
            "(?s)line 3.*--encoding.*  cp1252, gbk, cp932, utf-16.$",
        ),
        ("a,b\n1,2\n".encode("utf-16"), "(?s)line 1.*--encoding"),
        (b'[\n  {"a": 1, "b": 2}\n]', "is JSON.*Save it as CSV"),
        (b"% Fruit\n@RELATION fruit\n@data\n1,2\n", "is ARFF"),
        pytest.param(b"a,b\n1," + b"x" * 200_000, "line 2: a cell is past", id="cell"),
        pytest.param(
            b"a,b\n" + b"1,2\n" * 600 + b"1," * 300_000,
            "line 602, has too many",
            id="row",
        ),
        (b"PK\3\4\x14\0", "Save it as CSV"),
        (b"a,b\n1,2\n3,\0\n", "line 3 holds a NUL"),
        (b"SQLite format 3\0\x10\0", "Save it as CSV"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(data, message):
    with pytest.raises(DataError, match=message):
        parse(decoded(data, "t.csv", "utf-8"), "t.csv")


def test_another_encoding_and_standard_input(monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO("town;n\nKöln;3\n".encode("cp1252")))
    monkeypatch.setattr(sys, "stdin", piped)
    assert read_table("-", encoding="cp1252")["town"] == ["Köln"]


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 8)
    with pytest.raises(DataError, match="limit is 8"):
        read(CLEAN)


def test_a_large_table_is_packed_and_reads_the_same(monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 50)
    assert read(CLEAN + "Total,6.75,\n") == (["name", "size", "kind"], ROWS)


def test_a_row_of_data_is_never_skipped_as_a_title():
    assert len(read("a,b\n1,2\n3,4\n\nx,y\n5,6\n7,8\n9,1\n")[1]) == 6


def test_csv_spectrum(shared):
    paths = sorted((shared / "csv-spectrum/csvs").iterdir())
    assert len(paths) == 12
    for path in paths:
        expected = json.loads((path.parents[1] / f"json/{path.stem}.json").read_bytes())
        if path.stem == "location_coordinates":  # Its JSON is wrong at the source.
            expected = [{**expected, "Contact Phone Number": "2095257564"}]
        assert list(read_table(path)) == expected


def test_the_two_wine_files_give_the_same_model(shared):
    plain, commas = (
        fit(shared / f"tables/winequality-red{name}.csv", epochs=1, hidden=2, folds=1)
        for name in ["", "-decimal-comma"]
    )
    assert plain.network.weights() == commas.network.weights()


@pytest.mark.parametrize(
    ("name", "target", "rows"),
    [("iris.data", "5", 150), ("mtcars.csv", "mpg", 32), ("auto-mpg.csv", "mpg", 398)],
)
def test_real_files_train_as_they_are(shared, name, target, rows):
    assert fit(shared / "tables" / name, target, epochs=1).scores["rows"] == rows


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8).map(
    str.strip
)


@given(
    st.lists(st.tuples(st.integers(), texts, st.integers()), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("n", "text", "m"), *rows])
    assert read(file.getvalue()) == (
        ["n", "text", "m"],
        [list(map(str, r)) for r in rows],
    )


PIECES = [
    *',;\t "\n\n\r.-/%:e',
    "1",
    "23",
    "1,234",
    "a",
    "NA",
    "2024-01-02",
    "inf",
    "²",
    "٣",
]


@settings(max_examples=5 * settings().max_examples)
@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda p: "".join(p).encode())
)
def test_any_bytes_give_a_model_or_a_purenn_error(data):
    try:
        table = parse(decoded(data, "t.csv", "utf-8"), "t.csv")
        assert len(fit(table, epochs=1, hidden=1, folds=2).predict(table)) == len(table)
    except PurennError as error:
        assert "t.csv" in str(error)
