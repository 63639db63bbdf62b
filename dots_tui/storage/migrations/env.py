"""Alembic's entry point. `dots_tui.storage.schema.migrate` hands it a connection."""

from alembic import context

from dots_tui.storage.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
with context.begin_transaction():
    context.run_migrations()
