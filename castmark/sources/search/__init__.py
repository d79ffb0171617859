"""Image search by name."""

from castmark.sources.search.opening import open_search
from castmark.sources.search.results import Found, Search
from castmark.sources.web import Access

__all__ = ["Access", "Found", "Search", "open_search"]
