"""The one way out to other machines: paced, retried, bounded, and kept off private networks."""

from castmark.sources.web.access import Access
from castmark.sources.web.errors import SourceError
from castmark.sources.web.pace import Pace

__all__ = ["Access", "Pace", "SourceError"]
