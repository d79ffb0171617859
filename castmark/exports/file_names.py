"""Names the pictures that lie beside a result file."""

import re
import unicodedata

from castmark.extent import Extent

_SLUG_LETTERS = 48


class PictureNames:
    """A person's first picture is `ada-example.jpg`, and the next `ada-example.2.jpg`."""

    def __init__(self, folder: str) -> None:
        self.extents: dict[str, Extent] = {}
        self._folder = folder
        self._slugs: list[str] = []
        self._count = 0

    def turn_to(self, name: str | None) -> None:
        """Goes on to the next person."""
        number = len(self._slugs) + 1
        words = re.findall(r"\w+", unicodedata.normalize("NFKC", name or "").casefold())
        slug = "-".join(words)[:_SLUG_LETTERS] or f"person-{number}"
        while slug in self._slugs:
            slug += f"-{number}"
        self._slugs.append(slug)
        self._count = 0

    def add(self, extent: Extent) -> str:
        self._count += 1
        suffix = f".{self._count}" if self._count > 1 else ""
        path = f"{self._folder}/{self._slugs[-1]}{suffix}.jpg"
        self.extents[path] = extent
        return path
