"""What the operator gives us to reach outside services."""

from dataclasses import dataclass, field

from pydantic import SecretStr


@dataclass(frozen=True)
class Access:
    brave_key: SecretStr | None = None
    searxng_url: str | None = field(default=None, repr=False)
    """May hold a user and password."""
    contact: str | None = None
    """The operator's e-mail or web address, sent to Wikimedia alone."""
