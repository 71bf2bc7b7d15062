"""What every method's criteria are declared with."""

from msgspec import Struct


class Parameters(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A group of criteria. It is hashable, so it is also the cache key of the stage that reads it."""
