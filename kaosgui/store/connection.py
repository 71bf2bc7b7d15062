"""Connections and transactions. All that differs between SQLite and MySQL is in these two classes."""

import os
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sqlalchemy import Connection, QueuePool, create_engine, false, func, inspect, select
from sqlalchemy.exc import DBAPIError

from kaosgui import files
from kaosgui.errors import KaosError
from kaosgui.store import faults, schema
from kaosgui.store.address import Server, parse
from kaosgui.store.passwords import known_password

if TYPE_CHECKING:
    import ssl

LOCK_SECONDS = 15
CONNECT_SECONDS = 10
ANSWER_SECONDS = 60

# Changes nothing, but takes the lock that writers share.
_TAKE_TURN = schema.state.update().values(retired_revision=schema.state.c.retired_revision)


class Link(ABC):
    """The way to one database. Each transaction borrows a connection, so any thread may use it."""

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
            connection.execute(_TAKE_TURN)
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


class FileLink(Link):
    """SQLite with a rollback journal: unlike WAL, it writes values once and works in a read-only folder."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        with files.explained(f"open the database {path}"):
            if not create and not path.exists():
                raise KaosError(f"There is no database at {path}.")
            if path.is_dir():
                raise KaosError(f"{path} is a folder, not a database.")
            # SQLite would take a file of one byte for an empty one, and overwrite it.
            if path.exists() and path.stat().st_size == 1:
                raise KaosError(f"{path} is not a database.")
            if not path.exists():
                path.touch()
        super().__init__("sqlite", str(path))

    def _connect(self) -> sqlite3.Connection:
        connection = self.open("rw")
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            # Some builds write zeros over all that is deleted, and journal it first.
            connection.execute("PRAGMA secure_delete = FAST")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def open(self, mode: str) -> sqlite3.Connection:
        # An empty authority keeps a Windows share's host in the path, where SQLite wants it.
        path = self.path.as_uri().removeprefix("file://")
        uri = f"file://{path if path.startswith('/') else '//' + path}?mode={mode}"
        return sqlite3.connect(
            uri, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )

    def is_read_only(self) -> bool:
        return not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK))

    def check_vacant(self) -> None:
        with self.reading() as connection:
            names = connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()
            owner = connection.exec_driver_sql("PRAGMA application_id").scalar()
        if (names or owner) and schema.version.name not in names:
            raise KaosError(f"{self.path} is another program's database. Import from it, or choose another.")

    @contextmanager
    def restructuring(self) -> Iterator[Connection]:
        with self.connected() as connection:
            # Both take effect only in an empty file. The second gives deleted space back to the disk.
            connection.exec_driver_sql("PRAGMA page_size = 65536")
            connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def back_up(self, label: str) -> None:
        copies = (self.path.with_name(f"{self.path.name}.{label}.backup{at or ''}") for at in count())
        with (
            files.saving(next(copy for copy in copies if not copy.exists())) as draft,
            closing(self.open("ro")) as original,
            closing(sqlite3.connect(draft)) as copy,
        ):
            draft.chmod(self.path.stat().st_mode)
            original.backup(copy)

    @contextmanager
    def claim(self, matrix: int) -> Iterator[bool]:
        # SQLite's lock on an empty file works alike on every system, between threads too.
        path = self.path.with_name(f"{self.path.name}-import-{matrix:x}")
        with faults.explained(self.location), closing(sqlite3.connect(path, timeout=0)) as lock:
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            is_ours = lock.in_transaction
            try:
                yield is_ours
            finally:
                lock.close()
                if is_ours:
                    with suppress(OSError):
                        path.unlink()


class ServerLink(Link):
    """MySQL or MariaDB."""

    kept_bytes = 512 << 20

    def __init__(self, server: Server, password: str | None, answer_seconds: int = ANSWER_SECONDS) -> None:
        self.server = server
        self._answer_seconds = answer_seconds
        # PyMySQL would send text as Latin-1, but servers hash what their own clients send: UTF-8.
        self._password = (password or known_password(server)).encode(errors="surrogateescape")
        self._tls = _tls_context(server)
        # The ping replaces a connection that the server dropped while it was idle.
        super().__init__("mysql+pymysql", server.url, pool_pre_ping=True, isolation_level="REPEATABLE READ")

    def _connect(self) -> Any:
        import pymysql

        return pymysql.connect(
            host=self.server.host,
            port=self.server.port,
            unix_socket=self.server.unix_socket or None,
            user=self.server.user,
            password=self._password,
            database=self.server.database,
            charset="utf8mb4",
            ssl=self._tls,
            ssl_disabled=self._tls is None,
            connect_timeout=CONNECT_SECONDS,
            read_timeout=self._answer_seconds,
            write_timeout=self._answer_seconds,
            init_command=f"SET innodb_lock_wait_timeout = {LOCK_SECONDS}, lock_wait_timeout = {LOCK_SECONDS}",
        )

    def is_read_only(self) -> bool:
        try:
            with self.connected() as connection:
                connection.execute(_TAKE_TURN.where(false()))
        except faults.ReadOnly:
            return True
        return False

    def check_vacant(self) -> None:
        """A schema may be shared: our tables have a prefix."""

    @contextmanager
    def restructuring(self) -> Iterator[Connection]:
        with (
            self._locked(func.crc32(func.database()), LOCK_SECONDS) as is_ours,
            self.connected() as connection,
        ):
            if not is_ours:
                raise KaosError(
                    f"Another client is setting up or upgrading {self.location}. Try again later."
                )
            connection.begin()
            yield connection
            connection.commit()

    def back_up(self, label: str) -> None:
        """A server's backups are its administrator's."""

    def claim(self, matrix: int) -> AbstractContextManager[bool]:
        return self._locked(str(matrix), 0)

    @contextmanager
    def _locked(self, name: Any, seconds: int) -> Iterator[bool]:
        with self.connected() as connection:
            try:
                # The lock lasts as long as the connection, so that must not be dropped as idle.
                connection.exec_driver_sql("SET wait_timeout = 86400")
                yield bool(connection.scalar(select(func.get_lock(func.concat("kaosgui_", name), seconds))))
            finally:
                connection.invalidate()


def _tls_context(server: Server) -> "ssl.SSLContext | None":
    if server.tls == "off":
        return None
    import ssl

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if server.tls == "required":
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    elif server.ssl_ca:
        with files.explained(f"read the CA certificate {server.ssl_ca}"):
            context.load_verify_locations(server.ssl_ca)
    else:
        context.load_default_certs()
    if server.ssl_cert:
        with files.explained(f"read the client certificate {server.ssl_cert} and its unencrypted key"):
            # Without a password here, OpenSSL would wait for one on the terminal.
            context.load_cert_chain(server.ssl_cert, server.ssl_key or None, password="")
    return context


def connect(location: str | Path, password: str | None, create: bool) -> Link:
    place, in_url = parse(location)
    return FileLink(place, create) if isinstance(place, Path) else ServerLink(place, password or in_url)


def file_kind(path: Path) -> Literal["ours", "foreign", "other"]:
    """Whether this is our database, another program's SQLite file, or no database at all."""
    with files.explained(f"read {path}"):
        if not path.exists():
            raise KaosError(f"There is no file {path}.")
        if not path.is_file():
            return "other"
        with path.open("rb") as file:
            if file.read(16) != b"SQLite format 3\0":
                return "other"
    with closing(FileLink(path.resolve(), create=False)) as link, link.reading() as connection:
        return "ours" if inspect(connection).has_table(schema.version.name) else "foreign"


def check_connection(server: Server, password: str | None = None) -> str:
    """Log in, change nothing, and describe the connection."""
    with closing(ServerLink(server, password, CONNECT_SECONDS)) as link, link.connected() as connection:
        version = connection.scalar(select(func.version()))
        _, cipher = connection.exec_driver_sql("SHOW SESSION STATUS LIKE 'Ssl_cipher'").one()
    return (
        f"Connected to server version {version}, {f'encrypted with {cipher}' if cipher else 'without TLS'}."
    )
