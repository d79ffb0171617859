"""Test copies of the models, and the tests of `castmark.models`."""

from tests.models.copies import build

__all__ = ["build"]
