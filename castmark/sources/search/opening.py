"""From the operator's word for a search to its client."""

from castmark.addresses import printable
from castmark.errors import SetupError
from castmark.sources.search.results import Search
from castmark.sources.web import Access, Pace


def open_search(spec: str, access: Access, pace: Pace) -> Search:
    """Checks the spec and its settings, with no use of the network."""
    kind, colon, folder = spec.partition(":")
    match kind.strip().lower(), colon:
        case "folder", ":" if folder:
            from castmark.sources.search.folder import FolderSearch

            return FolderSearch(folder)
        case "wikimedia", "":
            from castmark.sources.search.commons import CommonsSearch

            return CommonsSearch(access, pace)
        case "searxng", "":
            from castmark.sources.search.searxng import SearxngSearch

            return SearxngSearch(access, pace)
        case "brave", "":
            from castmark.sources.search.brave import BraveSearch

            return BraveSearch(access, pace)
    raise SetupError(
        f"{printable(spec)}: no such image search; use folder:DIR, wikimedia, searxng or brave"
    )
