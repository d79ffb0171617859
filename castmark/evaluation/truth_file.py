"""Reads a truth file, as a script or a spreadsheet saved it."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from castmark.errors import InputError
from castmark.evaluation.truth import Truth, identity_of
from castmark.tables import Header, possible_headers, read_lines, read_rows

NUMBERS = ("time", "x0", "y0", "x1", "y1", "seconds")
COLUMNS = (*NUMBERS, "person")

OVERHANG = 0.5
"""How far a box may reach outside the picture, as a fraction of it; further means pixels."""

END_SLACK = 1.0
"""Seconds by which two tools may disagree on where a title ends."""


def read_truth(path: Path, duration: float = math.inf) -> Truth:
    """`duration` is the title's; a later row means another title's truth, or times in frames."""
    rows: dict[tuple[tuple[float, ...], str], int] = {}
    marks: dict[str, int] = {}
    for line, (*cells, person) in _records(path):
        try:
            _check_decimal_marks(cells, line, marks)
            numbers = tuple(map(_number, NUMBERS, cells))
            _check_ranges(numbers, duration)
            if not person:
                raise ValueError("person is empty; write a name, pN if unknown, or - for no face")
            if (first := rows.setdefault((numbers, identity_of(person)), line)) != line:
                raise ValueError(f"it repeats line {first}; remove one of them")
        except ValueError as error:
            raise InputError(path, f"line {line}: {error}") from None
    ordered = sorted(rows)
    table = np.array([numbers for numbers, _ in ordered]).reshape(-1, len(NUMBERS))
    return Truth(table[:, 0], table[:, 1:5], [name for _, name in ordered], table[:, 5].tolist())


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank: its first line's number, and its cells in `COLUMNS` order."""
    lines = read_lines(path, "truth file")
    header = _header(path, lines)
    places = [header.cells.index(column) for column in COLUMNS]
    for line, cells in read_rows(path, lines, header, needed=max(places) + 1):
        yield line, [cells[place] for place in places]


def _header(path: Path, lines: list[str]) -> Header:
    """The early line that names the most columns."""
    header = max(possible_headers(lines), key=lambda found: len({*COLUMNS} & {*found.cells}))
    if missing := [column for column in COLUMNS if column not in header.cells]:
        cause = f"the header lacks {', '.join(missing)}; write time,x0,y0,x1,y1,person,seconds"
        raise InputError(path, f"line {header.line}: {cause}")
    if repeated := [column for column in COLUMNS if header.cells.count(column) > 1]:
        cause = f"two columns are named {repeated[0]}; remove one"
        raise InputError(path, f"line {header.line}: {cause}")
    return header


def _check_decimal_marks(cells: list[str], line: int, marks: dict[str, int]) -> None:
    """With both marks in a file, a time of 1,250 could be 1.25 s or 1250 s."""
    text = "".join(cells)
    for mark in ".,":
        if mark in text:
            marks.setdefault(mark, line)
    if len(marks) > 1:
        raise ValueError(
            f"numbers hold both '.' (line {marks['.']}) and ',' (line {marks[',']}); "
            "use one decimal mark and no thousands separator"
        )


def _number(column: str, cell: str) -> float:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{column} is {cell[:40]!r}; write a plain number such as 0.25")
    return number


def _check_ranges(numbers: tuple[float, ...], duration: float) -> None:
    time, *box, seconds = numbers
    if min(box) < -OVERHANG or max(box) > 1 + OVERHANG:
        raise ValueError(
            f"the box holds {max(box, key=abs):g}, which looks like pixels; give fractions of the "
            "picture: divide x0 and x1 by its width, y0 and y1 by its height"
        )
    if box[2] <= box[0] or box[3] <= box[1]:
        raise ValueError("the box is empty; x1 and y1 are its right and bottom edges, not its size")
    if not 0 <= time <= duration + END_SLACK:
        raise ValueError(
            f"time {time:g} lies outside the title; give seconds from its first picture, "
            "and check that this is the title's own truth"
        )
    if seconds <= 0:
        raise ValueError(
            f"seconds is {seconds:g}; give the time from one labelled frame to the next"
        )
