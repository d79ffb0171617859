"""A server's answer, and whether it asks us to come back."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus

from castmark.sources.web.errors import Busy


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes

    @property
    def retry_after(self) -> float | None:
        """In seconds, whether the server gave seconds or a date."""
        value = self.headers.get("retry-after", "").strip()
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        with suppress(ValueError, OverflowError):
            if moment := parsedate_tz(value):
                return max(0.0, mktime_tz(moment) - time.time())
        return None

    def raise_if_busy(self) -> None:
        if self.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise Busy("is limiting our calls", lasting=True, after=self.retry_after)
        if self.status == HTTPStatus.REQUEST_TIMEOUT or self.status >= 500:
            raise Busy(f"answered HTTP {self.status}", after=self.retry_after)
