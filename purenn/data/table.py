"""A table: named columns of cells, and where each cell came from.

>>> table = as_table([{"size": 3, "colour": "red"}, {"size": 5, "colour": "blue"}])
>>> table.columns, len(table), table["Size"]
(['size', 'colour'], 2, [3, 5])
"""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from purenn.data.cells import Cell, fold
from purenn.errors import DataError, count, quoted, suggestion
from purenn.linalg.validation import is_list, plain

# Within these limits, training needs less than 1 GB of memory.
MAX_ROWS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 10_000_000
MAX_PIXELS = 56_000_000  # All of MNIST as one CSV file has 55 million.

# A column of a large file is kept as one text, with this between its cells. That
# takes a few bytes a cell, where a list of strings takes sixty.
JOINT = "\0"


class Table:
    """Columns of cells, as written. `table[name]` is a column; iterating gives rows.

    Args:
        names: The columns' names.
        rows: The rows, each a list of cells.
        source: What to call the table in a message.
        lines: Each row's line in its file.

    >>> from purenn import read_table
    >>> table = read_table("iris")
    >>> table
    <Table iris: 150 rows, 5 columns>
    >>> next(iter(table))["species"], table["sepal_width"][:3]
    ('setosa', ['3.5', '3.0', '3.2'])
    """

    def __init__(
        self,
        names: Sequence[str] | None,
        rows: Sequence[Sequence[Cell]],
        source: str = "the data",
        lines: Sequence[int] | None = None,
    ) -> None:
        self.source = source
        self.from_file = lines is not None
        self.lines = range(1, len(rows) + 1) if lines is None else lines
        self.has_header = names is not None
        self.separator = ""
        # The user's word on cells with two readings, such as {"number": ","}.
        self.spellings: dict[str, str] = {}
        self.notes: list[str] = []  # What was skipped or assumed in reading.
        if not rows or not self.lines:
            raise DataError(f"{source} has no rows of data.")
        width = len(rows[0] if names is None else names)
        check_size(source, len(self.lines), width)
        for i, row in enumerate(rows):
            if len(row) != width:
                raise ragged(self.place(i), len(row), width)
        # A column with no name goes by its number.
        given = [name.strip() for name in names or [""] * width]
        self.columns = [name or str(j) for j, name in enumerate(given, 1)]
        if not given[0] and self.has_header:
            self.columns[0] = "(row names)"  # As R and pandas write them.
        self._cells: dict[str, Any] = {}
        for j, (name, cells) in enumerate(zip(self.columns, zip(*rows)), 1):
            if fold(name) in self._cells:
                raise DataError(
                    f"{source}, column {j}: the name {quoted(name)} is repeated. "
                    "Give each column a name of its own."
                )
            self._cells[fold(name)] = list(cells)

    @classmethod
    def from_columns(
        cls, names: list[str], columns: list[str], source: str, lines: list[int]
    ) -> Table:
        # One empty row is enough to check the names. The columns then take its place.
        table = cls(names, [[""] * len(names)], source, lines)
        is_small = len(lines) * len(columns) < MAX_CELLS // 10
        for key, column in zip(table._cells, columns):
            table._cells[key] = column.split(JOINT) if is_small else column
        return table

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: object) -> bool:
        return fold(name) in self._cells

    def __getitem__(self, name: str) -> list[Cell]:
        if name not in self:
            hint = suggestion(str(name), self.columns)
            raise DataError(f"{self.source} has no column {quoted(name)}. {hint}")
        cells = self._cells[fold(name)]
        return cells if type(cells) is list else cells.split(JOINT)

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        for row in zip(*map(self.__getitem__, self.columns)):
            yield dict(zip(self.columns, row))

    def __repr__(self) -> str:
        return f"<Table {self.source}: {len(self)} rows, {len(self.columns)} columns>"

    def name(self, name: object) -> str:
        """A column's name as the table has it.

        Args:
            name: A column's name, in any letter case.

        >>> Table(["Size"], [[1]]).name("size ")
        'Size'
        """
        if name not in self:
            self[str(name)]  # This raises the error.
        return self.columns[list(self._cells).index(fold(name))]

    def row(self, i: int) -> list[Cell]:
        """The cells of one row.

        Args:
            i: A row's position, from 0.

        >>> Table(["a", "b"], [[1, 2], [3, 4]]).row(1)
        [3, 4]
        """
        after = len(self) - i
        return [
            cells.rsplit(JOINT, after)[-after] if isinstance(cells, str) else cells[i]
            for cells in self._cells.values()
        ]

    def place(self, row: int, column: str | None = None) -> str:
        """Where a row or a cell is, for a message.

        Args:
            row: A row's position, from 0.
            column: A column's name.

        >>> Table(["size"], [["3"]], "shoes.csv", lines=[2]).place(0, "size")
        'shoes.csv, line 2, column "size"'
        """
        word = "line" if self.from_file else "row"
        where = f"{self.source}, {word} {self.lines[row]}"
        return where if column is None else f"{where}, column {quoted(column)}"

    def only(self, rows: Sequence[int]) -> Table:
        """The table with just these rows.

        Args:
            rows: The positions of the rows to keep.

        >>> Table(["a"], [[1], [2], [3]]).only([0, 2])["a"]
        [1, 3]
        """
        table = copy.copy(self)
        table.lines = [self.lines[i] for i in rows]
        table._cells = {}
        for key, cells in self._cells.items():
            picked: list[Any] = list(map(self[key].__getitem__, rows))
            table._cells[key] = JOINT.join(picked) if type(cells) is str else picked
        return table

    def named(self, names: Sequence[str], columns: Sequence[str] = ()) -> Table:
        """The table with these names for its columns, in order, or for some `columns`.

        Args:
            names: The columns' names.
            columns: The columns to name, if not all.

        >>> Table(None, [[1, 2]]).named(["a", "b"])["b"]
        [2]
        """
        table = copy.copy(self)
        table.columns = list(names)
        cells = [self._cells[fold(name)] for name in columns or self.columns]
        table._cells = dict(zip(map(fold, names), cells))
        return table


def ragged(place: str, cells: int, width: int) -> DataError:
    """The error for a row with the wrong number of cells.

    >>> print(ragged("a.csv, line 3", 1, 2))
    a.csv, line 3: this row has 1 cell, but the table has 2 columns.
    """
    return DataError(
        f"{place}: this row has {count(cells, 'cell')}, "
        f"but the table has {count(width, 'column')}."
    )


def check_size(source: str, rows: int, columns: int, pixels: bool = True) -> None:
    """Refuse a table that is too large. A wide one may turn out to hold `pixels`.

    >>> check_size("huge.csv", 10**6, 20)
    Traceback (most recent call last):
    purenn.errors.DataError: huge.csv has about 20,000,000 cells. ...
    """
    if not 0 < columns <= MAX_COLUMNS:
        many = "too many" if columns else "no"
        raise DataError(f"{source} has {many} columns. The limit is {MAX_COLUMNS:,}.")
    most = MAX_PIXELS if pixels and columns >= 256 else MAX_CELLS
    sizes = [(rows, MAX_ROWS, "rows"), (rows * columns, most, "cells")]
    for size, limit, what in sizes:
        if size > limit * 1.001:
            raise DataError(
                f"{source} has about {size:,} {what}. The limit is {limit:,}: "
                "use a sample of the rows."
            )


def as_table(data: Any, labels: Any = None) -> Table:
    """A table from a list of dicts or of rows. `labels` become a column "target".

    >>> as_table([[1, 2], [3, None]], labels=["a", "b"]).columns
    ['1', '2', 'target']
    """
    if isinstance(data, Table) and labels is None:
        return data
    if hasattr(data, "to_dict") and hasattr(data, "columns"):  # A pandas DataFrame.
        data = data.to_dict("records")
    if isinstance(data, Mapping):  # A dict of columns, or a single row.
        lengths = {len(cells) if is_list(cells) else None for cells in data.values()}
        if len(lengths) == 1 and None not in lengths:
            data = [dict(zip(data, row)) for row in zip(*data.values())]
        else:
            data = [data]
    if not is_list(data):
        raise DataError(
            f"expected a table, a list of rows or a list of dicts, not {data!r:.60}."
        )
    records = list(plain(data))
    names = None
    if records and all(isinstance(record, Mapping) for record in records):
        # Keys match like column names, and a key that a row lacks is an empty cell.
        keys = dict.fromkeys(key for record in records for key in record)
        folded = {key: fold(key) for key in keys}
        first = {folded[key]: str(key) for key in reversed(keys)}
        order = list(dict.fromkeys(folded.values()))
        names = [first[key] for key in order]
        for i, record in enumerate(records):
            cells = {folded[key]: value for key, value in record.items()}
            if len(cells) < len(record):
                raise DataError(f"row {i + 1} repeats a column name: {list(record)}.")
            records[i] = [cells.get(key) for key in order]
    rows = [list(map(_cell, row)) if is_list(row) else [_cell(row)] for row in records]
    if labels is None:
        return Table(names, rows)
    targets = as_table(labels)
    if len(targets) != len(rows) or len(targets.columns) != 1:
        raise DataError(
            f"X has {len(rows)} rows and needs one label for each, but y has "
            f"{len(targets)} rows of {len(targets.columns)}."
        )
    columns = [*Table(names, rows).columns, "target"]
    rows = [[*row, label] for row, label in zip(rows, targets[targets.columns[0]])]
    table = Table(columns, rows)
    table.has_header = names is not None
    return table


def _cell(value: Any) -> Cell:
    """Python's own text or number for any value. None and NaN are empty."""
    value = value if is_list(value) or hasattr(value, "year") else plain(value)
    if is_list(value) or isinstance(value, Mapping):
        raise DataError(f"a cell must hold one value, not {value!r:.60}.")
    if isinstance(value, int):
        return value if value.bit_length() < 1000 else float("inf")
    if hasattr(value, "__float__") and not isinstance(value, complex):
        return float(value) if value == value else ""
    return "" if value is None else str(value).strip()
