import keyring
import pytest
from PySide6.QtWidgets import QMessageBox

from kaosgui.workflows.api import export_matrix
from tests.gui.data.steps import from_menu, front, pick, press, rows, tab_stops, will_type
from tests.gui.driving import dismiss_message, named, pick_file, type_into
from tests.store.helpers import names, sql
from tests.store.test_connection import MemoryKeyring


@pytest.fixture
def account(mariadb, mysql_database):
    return mariadb.new_account(mysql_database, password="hush-hush")


def fill_in(dialog, server, password):
    typed = {"Socket": server.unix_socket, "Database": server.database, "User": server.user}
    for name, text in (typed | {"Password": password}).items():
        type_into(named(dialog, name), text)


def test_connecting_with_a_keyring(qtbot, window, start_window, account, mariadb, monkeypatch, kaos_home):
    backend = MemoryKeyring()
    monkeypatch.setattr(keyring, "get_keyring", lambda: backend)
    dialog = from_menu(qtbot, window, "Connect to MySQL")
    assert all(tab_stops(dialog))
    press(qtbot, dialog, "Connect")
    assert "Fill in" in named(dialog, "Message").text()
    fill_in(dialog, account, "wrong")
    assert press(qtbot, dialog, "Connect") is dialog and not backend.kept
    assert "refused the login" in named(dialog, "Message").text()
    type_into(named(dialog, "Password"), "hush-hush")
    pick(qtbot, dialog, "TLS", "Encrypt, and check the server's certificate")
    pick_file(mariadb.folder / "ca.pem")
    press(qtbot, dialog, "Choose the CA certificate")
    press(qtbot, dialog, "Test connection")
    assert "encrypted with" in named(dialog, "Outcome").text()
    assert not mariadb.sql("SHOW TABLES", database=account.database)
    assert press(qtbot, dialog, "Connect") is None
    location = window.state.database.location
    assert location.startswith(account.url) and "ssl_mode=verify" in location
    window.close()
    assert start_window().state.database.location == location
    assert not any(b"hush" in file.read_bytes() for file in kaos_home.iterdir())


def test_without_a_keyring_the_password_is_asked_each_time(qtbot, window, start_window, account):
    dialog = from_menu(qtbot, window, "Connect to MySQL")
    fill_in(dialog, account, "hush-hush")
    assert isinstance(press(qtbot, dialog, "Connect"), QMessageBox)
    assert "no keyring" in dismiss_message(qtbot)
    window.close()
    will_type("hush-hush")
    again = start_window()
    front(qtbot)
    assert again.state.database.location == account.url
    assert named(from_menu(qtbot, again, "Connect to MySQL"), "User").text() == account.user


def test_a_new_database_the_examples_and_the_way_back(qtbot, window, tmp_path):
    pick_file(tmp_path / "new.db")
    from_menu(qtbot, window, "New database")
    assert window.state.session is None
    from_menu(qtbot, window, "Add the examples")
    assert window.state.session.dataset.synthetic
    from_menu(qtbot, window, "Back to my own database")
    assert names(window.state.database) == ["test"]
    pick_file(tmp_path / "new.db")
    from_menu(qtbot, window, "Open database")
    assert names(window.state.database) == ["Example cell lines", "Example tumours"]


def test_import_from_a_servers_table_or_query(qtbot, window, mariadb, mysql_database):
    sql(mysql_database.url, "CREATE TABLE old (gene TEXT, line TEXT, tissue TEXT, rpkm DOUBLE)")
    sql(mysql_database.url, "INSERT INTO old VALUES ('ALK', 'a', 'lung', 1.5), ('ALK', 'b', 'skin', 2.5)")
    dialog = from_menu(qtbot, window, "Import from SQL")
    connecting = press(qtbot, dialog, "MySQL")
    fill_in(connecting, mariadb.new_account(mysql_database, "SELECT"), "")
    press(qtbot, connecting, "Connect")
    assert rows(dialog, "Preview")[1] == ("ALK", "b", "skin", "2.5")
    assert named(dialog, "Value column").currentText() == "rpkm" and not dialog.action.isEnabled()
    pick(qtbot, dialog, "Table", "A query…")
    type_into(named(dialog, "Query"), "DROP TABLE old")
    press(qtbot, dialog, "Show rows")
    assert "only reads" in named(dialog, "Message").text()
    type_into(named(dialog, "Query"), "SELECT * FROM old WHERE tissue LIKE 's%'")
    press(qtbot, dialog, "Show rows")
    pick(qtbot, dialog, "Sample column", "line")
    type_into(named(dialog, "Name"), "old")
    assert all(tab_stops(dialog)) and press(qtbot, dialog, "Import") is None
    assert export_matrix(window.state.session).to_dict() == {"b": {"ALK": 2.5}}
