"""Connections and transactions. All that differs between SQLite and MySQL is in the two kinds of link."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import Connection, QueuePool, create_engine, select
from sqlalchemy.exc import DBAPIError

from kaosgui.errors import KaosError
from kaosgui.store import faults, schema

# Changes nothing, but takes the lock that writers share.
TAKE_TURN = schema.state.update().values(retired_revision=schema.state.c.retired_revision)


class Link(ABC):
    """The way to one database. Each transaction borrows a connection, so any thread may use it."""

    lock_seconds = 15  # How long to wait for another writer.
    kept_bytes = 0  # A matrix up to this size stays in memory once read. The system does that for a file.

    def __init__(self, dialect: str, location: str, **options: Any) -> None:
        self.location = location
        self.closed = False
        self.engine = create_engine(
            f"{dialect}://", creator=self._connect, poolclass=QueuePool, max_overflow=-1, **options
        )

    def close(self) -> None:
        self.closed = True
        self.engine.dispose()

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        try:
            with faults.explained(self.location), self.engine.connect() as connection:
                try:
                    yield connection
                except DBAPIError:
                    # After a COMMIT that failed, SQLite would keep its lock and shut everyone out.
                    connection.invalidate()
                    raise
        finally:
            # A dataset may outlive its `with Database()` block, and must then leave nothing open.
            if self.closed:
                self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One unchanging view. Keep it short: on SQLite, writers wait for it."""
        with self.connected() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and one writer at a time."""
        with self.reading() as connection:
            connection.execute(TAKE_TURN)
            if connection.scalar(select(schema.version)) != str(schema.FORMAT):
                raise KaosError(f"A newer version of kaosgui has upgraded {self.location}. Update kaosgui.")
            yield connection
            connection.commit()

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def is_read_only(self) -> bool: ...

    @abstractmethod
    def check_vacant(self) -> None:
        """Refuse a place where our tables do not belong."""

    @abstractmethod
    def restructuring(self) -> AbstractContextManager[Connection]:
        """As `writing`, for creating and changing tables."""

    @abstractmethod
    def back_up(self, label: str) -> None: ...

    @abstractmethod
    def claim(self, matrix: int) -> AbstractContextManager[bool]:
        """Try to lock one matrix. The lock dies with its process, so a slow import is never cleared away."""
