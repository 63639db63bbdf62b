"""What every table is made with."""

from typing import Any

from sqlalchemy import Double, MetaData, Table
from sqlmodel import Field, SQLModel

NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class Base(SQLModel):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
        }
    )


def part_of(parent: str, **options: Any) -> Any:
    return Field(foreign_key=f"{parent}.id", ondelete="CASCADE", **options)


def real(**options: Any) -> Any:
    return Field(sa_type=Double, **options)


def table_of(model: type[Base]) -> Table:
    """Repositories query the plain tables: they return immutable records, so an ORM session would only add cost."""
    return Base.metadata.tables[str(model.__tablename__)]
