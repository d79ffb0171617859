"""Which of a title's lines of text are name captions, and whose names they hold."""

from castmark.naming.captions.caption import Caption
from castmark.naming.captions.finding import find_captions
from castmark.naming.captions.written import written_names

__all__ = ["Caption", "find_captions", "written_names"]
