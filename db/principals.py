"""Who is asking. Every query takes one of these; nothing takes identity from a model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Customer:
    id: str

    @property
    def key(self) -> str:
        return f"customer:{self.id}"


@dataclass(frozen=True)
class Guest:
    """Reaches one order, and only the conversations of this visit."""

    order_id: int
    visit: str

    @property
    def key(self) -> str:
        return f"guest:{self.order_id}:{self.visit}"


@dataclass(frozen=True)
class Staff:
    name: str

    @property
    def key(self) -> str:
        return f"staff:{self.name}"


Principal = Customer | Guest | Staff


def principal_of(key: str) -> Principal:
    kind, _, rest = key.partition(":")
    if kind == "guest":
        order_id, _, visit = rest.partition(":")
        return Guest(int(order_id), visit)
    return Staff(rest) if kind == "staff" else Customer(rest)
