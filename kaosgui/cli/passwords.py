"""Ask at the terminal for a server's password."""

import sys
from argparse import Namespace
from getpass import getpass

from kaosgui.errors import KaosError
from kaosgui.store import PasswordNeeded, passwords


def run_with_passwords(options: Namespace) -> None:
    """A command logs in before it changes anything, so it can start again once the password is known."""
    while True:
        try:
            options.run(options)
            return
        except PasswordNeeded as error:
            if error.location in passwords.typed:
                raise
            if not (sys.stdin and sys.stdin.isatty()):
                raise KaosError(f"{error} A script can give the password in KAOS_DB_PASSWORD.") from None
            try:
                passwords.typed[error.location] = getpass(f"Password for {error.location}: ")
            except EOFError:
                raise error from None
