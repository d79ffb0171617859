"""Reads a table from a text file, as a script or a spreadsheet saved it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from castmark.errors import InputError

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 50


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    cells: list[str]
    """In lower case."""


def read_lines(path: Path, kind: str, max_megabytes: int | None = None) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(max_megabytes * 10**6 + 1 if max_megabytes else -1)
        if max_megabytes and len(data) > max_megabytes * 10**6:
            raise InputError(path, f"a {kind} may hold {max_megabytes} MB at most; shorten it")
        return io.StringIO(data.decode("utf-8-sig"), newline=None).readlines()
    except OSError as error:
        raise InputError(path, f"cannot read this {kind}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, f"line {line}: not UTF-8 text; save it as CSV UTF-8") from None


def possible_headers(lines: list[str]) -> Iterator[Header]:
    """Each early line, split by each separator. A title may stand above the real one."""
    for line, text in enumerate(lines[:HEADER_WITHIN_LINES] or [""], start=1):
        for separator in SEPARATORS:
            yield Header(line, separator, [cell.lower() for cell in split_line(text, separator)])


def split_line(text: str, separator: str) -> list[str]:
    reader = csv.reader(
        [text[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
    )
    return [cell.strip() for cell in next(reader)]


def read_rows(
    path: Path, lines: list[str], header: Header, needed: int
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank: its first line's number, and `needed` cells or more."""
    width = len(header.cells)
    reader = csv.reader(lines[header.line :], delimiter=header.separator, skipinitialspace=True)
    line = header.line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                if len(cells) < needed or any(cells[width:]):
                    raise csv.Error(f"{len(cells)} cells under a header of {width}")
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        way_out = (
            f"fill every column, and put quotes around a value that holds {header.separator!r}"
        )
        raise InputError(path, f"line {line}: {error}; {way_out}") from None
