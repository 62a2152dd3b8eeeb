"""What all the servers of one site must agree on."""

from sqlalchemy.orm import Mapped, mapped_column

from tutor.models.base import Base


class Site(Base):
    """A single row, made with the database."""

    __tablename__ = "site"

    id: Mapped[int] = mapped_column(primary_key=True)
    secret_key: Mapped[str]
    address: Mapped[str]  # where `serve` last listened: links start with it unless BASE_URL is set
