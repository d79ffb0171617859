"""Cast lists from a programme's name."""

from castmark.sources.casts.lookup import check_cast_source, look_up_cast

__all__ = ["check_cast_source", "look_up_cast"]
