"""IMDb's dataset files, scanned in blocks so that Python sees only the rows wanted."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from isal import igzip, igzip_lib

from castmark.addresses import printable
from castmark.errors import SetupError
from castmark.sources.folders import existing_folder

# Small enough to stay in the processor's cache between the passes over it.
BLOCK = 2**18
# An id's digits follow its two letters; eight bytes of them compare as one number.
PREFIX, WORD = 2, 8


@dataclass(frozen=True)
class Table:
    path: Path
    columns: tuple[str, ...]
    """The first few, which are all that we read."""

    def rows_matching(self, pattern: bytes) -> Iterator[list[str]]:
        """Rows that hold this regular expression, which must not match twice in one."""
        search = re.compile(pattern)
        for block in self._blocks():
            for match in search.finditer(block):
                yield self._row(block, block.rfind(b"\n", 0, match.start() + 1) + 1)

    def rows_of(self, ids: Collection[str]) -> Iterator[list[str]]:
        """Rows whose first column is one of these ids, whatever the order of the file."""
        if not ids:
            return
        heads = b"".join(f"{each}\t".encode()[PREFIX:].ljust(WORD)[:WORD] for each in ids)
        wanted = np.unique(np.frombuffer(heads, np.uint64))
        for block in self._blocks():
            starts = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))[:-1] + 1
            starts = starts[starts <= len(block) - PREFIX - WORD]
            if not len(starts):
                continue
            at_each_byte = np.ndarray(len(block) - WORD + 1, np.uint64, block, strides=(1,))
            words = at_each_byte[starts + PREFIX]
            found = wanted.take(np.searchsorted(wanted, words), mode="clip") == words
            for start in starts[found].tolist():
                if (row := self._row(block, start))[0] in ids:
                    yield row

    def _row(self, block: bytes, start: int) -> list[str]:
        line = block[start : block.index(b"\n", start)].decode(errors="replace")
        row = line.rstrip("\r").split("\t")
        if len(row) < len(self.columns):
            raise self._unreadable("has a row that is cut short")
        return row[: len(self.columns)]

    def _blocks(self) -> Iterator[bytes]:
        """Whole rows, with a line break before the first and after the last."""
        try:
            with self._open() as file:
                header = file.readline(BLOCK).decode("utf-8-sig", errors="replace").split()
                if tuple(header[: len(self.columns)]) != self.columns:
                    raise self._unreadable("does not start with IMDb's columns")
                while data := file.read(BLOCK):
                    block = b"".join((b"\n", data, file.readline(BLOCK), b"\n"))
                    unended = block[block.rindex(b"\n", 0, -1) :].strip(b"\r\n")
                    if unended and unended.count(b"\t") < len(header) - 1:
                        raise EOFError
                    yield block
        except (EOFError, igzip.BadGzipFile, igzip_lib.IsalError):  # type: ignore[misc]
            raise self._unreadable("is damaged or cut short") from None
        except OSError as error:
            raise SetupError(f"{printable(self.path)}: {error.strerror}") from None

    def _open(self) -> BufferedIOBase:
        if self.path.suffix != ".gz":
            return self.path.open("rb")
        # Unpacking is most of the work, and ISA-L does it much faster than zlib.
        return igzip.IGzipFile(self.path)  # type: ignore[no-untyped-call]

    def _unreadable(self, cause: str) -> SetupError:
        return SetupError(f"{printable(self.path)}: {cause}; download it again")


@dataclass(frozen=True)
class Datasets:
    folder: Path
    titles: Table
    episodes: Table
    principals: Table
    people: Table


def find_datasets(text: str) -> Datasets:
    folder = existing_folder(text, "folder of IMDb's datasets")

    def table(name: str, columns: str) -> Table:
        for path in (folder / f"{name}.tsv", folder / f"{name}.tsv.gz"):
            if path.is_file():
                return Table(path, tuple(columns.split()))
        raise SetupError(
            f"{printable(folder)}: holds no {name}.tsv.gz; get it from https://datasets.imdbws.com"
        )

    return Datasets(
        folder,
        table("title.basics", "tconst titleType primaryTitle originalTitle isAdult startYear"),
        table("title.episode", "tconst parentTconst seasonNumber"),
        table("title.principals", "tconst ordering nconst category job characters"),
        table("name.basics", "nconst primaryName"),
    )
