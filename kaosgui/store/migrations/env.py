"""Alembic runs this, on the connection and in the transaction that `versions.migrate` hands it."""

from alembic import context

from kaosgui.store import schema

context.configure(connection=context.config.attributes["connection"], version_table=schema.version.name)
context.run_migrations()
