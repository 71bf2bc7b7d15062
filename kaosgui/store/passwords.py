"""Passwords, which are kept in the system's keyring or nowhere."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from kaosgui.errors import KaosError
from kaosgui.store.address import Server

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "kaosgui"

# Those typed at a prompt, by the server's URL. They last as long as the process.
typed: dict[str, str] = {}


def known_password(server: Server) -> str:
    """The typed password, else that in KAOS_DB_PASSWORD, else the remembered one, else ""."""
    if password := typed.get(server.url) or os.environ.get("KAOS_DB_PASSWORD"):
        return password
    # Each system's keyring fails in its own way. The user is then asked instead.
    with suppress(Exception):
        return _keyring().get_password(_SERVICE, _entry(server)) or ""
    return ""


def remember_password(server: Server, password: str) -> bool:
    """False where no safe keyring takes it, so that it must be asked for each time."""
    with suppress(Exception):
        _keyring().set_password(_SERVICE, _entry(server), password)
        return True
    return False


def forget_password(server: Server) -> None:
    with suppress(Exception):
        _keyring().delete_password(_SERVICE, _entry(server))


def _entry(server: Server) -> str:
    return server.account + server.unix_socket


def _keyring() -> "KeyringBackend":
    import keyring

    chosen = keyring.get_keyring()
    for backend in getattr(chosen, "backends", [chosen]):
        # Backends under priority 1 are not recommended, and some write to a plain file.
        if backend.priority >= 1:
            return backend
    raise KaosError("This system has no keyring.")
