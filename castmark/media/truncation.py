"""Finds files that end before their header says they do."""

from pathlib import Path
from typing import BinaryIO

from castmark.errors import InputError
from castmark.media.container import reading

MP4_BOXES = {
    *(b"ftyp", b"styp", b"moov", b"mdat", b"moof", b"mfra"),
    *(b"sidx", b"free", b"skip", b"wide", b"uuid", b"meta"),
}
MATROSKA_ELEMENTS = {b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"}
RIFF_UNKNOWN_SIZE = 0xFFFFFFFF


def truncated(path: Path, detail: str) -> InputError:
    return InputError(path, f"is truncated or damaged ({detail}); copy or export it again")


def check_size(path: Path) -> None:
    """MP4, Matroska and AVI state the size of each outer part, so one missing byte shows."""
    with reading(path), path.open("rb") as file:
        promised, size = _promised_size(file), path.stat().st_size
    if promised > size:
        raise truncated(path, f"{size:,} bytes of at least {promised:,}")


def _promised_size(file: BinaryIO) -> int:
    end = 0
    while size := _part_size(file.read(16)):
        end += size
        if end >= 1 << 48:
            break
        file.seek(end)
    return end


def _part_size(head: bytes) -> int:
    """The size of the part that starts with `head`; 0 if it is of no known kind or open-ended."""
    if head[4:8] in MP4_BOXES:
        size = int.from_bytes(head[:4])
        return int.from_bytes(head[8:]) if size == 1 else size
    if head[:4] == b"RIFF":
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == RIFF_UNKNOWN_SIZE else 8 + size
    if head[:4] in MATROSKA_ELEMENTS and head[4:]:
        width = 9 - head[4].bit_length()
        unknown = (1 << 7 * width) - 1
        size = int.from_bytes(head[4 : 4 + width]) & unknown
        return 0 if size == unknown else 4 + width + size
    return 0
