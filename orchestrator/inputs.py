"""Turns files, folders and globs into a list of videos."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from castmark.errors import InputError

# What is taken from a folder. A file that is named outright may be called anything.
SUFFIXES = re.compile(
    r"\.(3gp|avi|dv|flv|m2ts|m4v|mkv|mov|mp4|mpeg|mpg|mts|mxf|ogv|ts|vob|webm|wmv)", re.IGNORECASE
)


def find_videos(arguments: Sequence[str]) -> tuple[list[Path], list[InputError]]:
    """The videos, each once, and an error for each argument that gives none."""
    videos: dict[Path, Path] = {}
    errors: list[InputError] = []
    for argument in arguments:
        literal = os.path.lexists(argument)
        matches = [argument] if literal else sorted(glob.glob(argument, recursive=True))  # noqa: PTH207
        found = [video for match in matches for video in _videos_at(Path(match), errors)]
        if not found:
            cause = "holds no video files" if matches else "no such file"
            errors.append(InputError(argument, cause))
        for video in found:
            videos.setdefault(video.parent.resolve() / video.name, video)
    return list(videos.values()), errors


def _videos_at(path: Path, errors: list[InputError]) -> list[Path]:
    if not path.is_dir():
        return [path]

    def unreadable(error: OSError) -> None:
        errors.append(InputError(error.filename, str(error.strerror)))

    found = []
    for top, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(top, name) for name in names if not name.startswith(".")]
    return sorted(video for video in found if SUFFIXES.fullmatch(video.suffix))
