"""The ways of failing to find out. None of them means that there are no results."""

from castmark.errors import CastmarkError


class SourceError(CastmarkError):
    """A source could not be asked, so nothing may be cached and the look-up can be tried again.

    `lasting` says that asking about other names now would fail in the same way.
    """

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(" ".join(message.split()))
        self.lasting = lasting


class Busy(SourceError):
    """Worth another attempt, no sooner than `after` seconds if the server said so."""

    def __init__(self, message: str, lasting: bool = False, after: float | None = None) -> None:
        super().__init__(message, lasting)
        self.after = after


class Unusable(SourceError):
    """This address will never give what we want."""
