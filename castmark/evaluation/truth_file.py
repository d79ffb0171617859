"""Reads a truth file, as a script or a spreadsheet saved it."""

import csv
import io
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from castmark.errors import InputError
from castmark.evaluation.truth import Truth, identity_of

NUMBERS = ("time", "x0", "y0", "x1", "y1", "seconds")
COLUMNS = (*NUMBERS, "person")
SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 50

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
    lines = io.StringIO(_text(path)).readlines()
    header_line, separator, header = _header(path, lines)
    places = [header.index(column) for column in COLUMNS]
    needed = max(places) + 1
    reader = csv.reader(lines[header_line:], delimiter=separator, skipinitialspace=True)
    line = header_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                if len(cells) < needed or any(cells[len(header) :]):
                    raise csv.Error(f"{len(cells)} cells under a header of {len(header)}")
                yield line, [cells[place] for place in places]
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        way_out = f"fill every column, and put quotes around a value that holds {separator!r}"
        raise InputError(path, f"line {line}: {error}; {way_out}") from None


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(path, f"cannot read this truth file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, f"line {line}: not UTF-8 text; save it as CSV UTF-8") from None


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The number, separator and cells of the early line that names the most columns."""
    candidates = []
    for line, text in enumerate(lines[:HEADER_WITHIN_LINES] or [""], start=1):
        for separator in SEPARATORS:
            cells = next(
                csv.reader(
                    [text[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
                )
            )
            candidates.append((line, separator, [cell.strip().lower() for cell in cells]))
    line, separator, header = max(candidates, key=lambda found: len({*COLUMNS} & {*found[2]}))
    if missing := [column for column in COLUMNS if column not in header]:
        cause = f"the header lacks {', '.join(missing)}; write time,x0,y0,x1,y1,person,seconds"
        raise InputError(path, f"line {line}: {cause}")
    if repeated := [column for column in COLUMNS if header.count(column) > 1]:
        raise InputError(path, f"line {line}: two columns are named {repeated[0]}; remove one")
    return line, separator, header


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
