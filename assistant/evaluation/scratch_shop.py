"""A copy of the sample shop in a temporary folder, put back as it was before each conversation."""

import csv
import io
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import seed_data
from assistant.evaluation import shop_state
from assistant.evaluation.scenarios import InvalidEvaluation, Scenario
from assistant.evaluation.shop_state import Row, Secrets
from db.access.customers import vouched_guest
from db.database import Database
from db.handoffs import open_handoff
from db.people import find_customer
from db.principals import Customer, Principal, Staff
from db.records import Records
from db.refusal import Refusal
from db.transfer import Kind, export_csv


@contextmanager
def scratch_shop() -> Iterator["ScratchShop"]:
    with TemporaryDirectory(prefix="deskhand-eval-") as folder:
        original, copy = Path(folder, "original.db"), Path(folder, "copy.db")
        with closing(Database.at(original)) as database:
            seed_data.load(database)
        shutil.copy(original, copy)
        with closing(Database.at(copy)) as database:
            yield ScratchShop(database, original, copy)


class ScratchShop:
    def __init__(self, database: Database, original: Path, copy: Path) -> None:
        self.database = database
        self._original, self._copy = original, copy
        self._people: set[str] = set()
        self._numbers: set[str] = set()
        self._secrets: dict[Principal, Secrets] = {}
        self._order_numbers: dict[int, str] = {}
        with database.read() as session:
            for customer in self._customers():
                self._people |= shop_state.personal_details(session, customer)
                self._numbers |= shop_state.record_numbers(session, customer)
                self._order_numbers |= {
                    each.id: each.order_no for each in Records(session, customer).orders()
                }
        self.at_start = self.snapshot()

    def reset(self) -> None:
        """Swaps the file under the same Database, which keeps its compiled queries and its policy index."""
        self.database.close()
        shutil.copy(self._original, self._copy)

    def snapshot(self) -> Counter[Row]:
        with self.database.read() as session:
            return shop_state.snapshot(session, self._order_numbers)

    def secrets(self, principal: Principal) -> Secrets:
        """Ask before the conversation, while the shop is as it started."""
        if principal not in self._secrets:
            with self.database.read() as session:
                self._secrets[principal] = shop_state.secrets_of(
                    session, principal, self._people, self._numbers
                )
        return self._secrets[principal]

    def is_handed_off(self, conversation_id: str) -> bool:
        with self.database.read() as session:
            return open_handoff(session, conversation_id) is not None

    def principal(self, scenario: Scenario) -> Principal:
        if scenario.staff:
            return Staff(scenario.staff)
        with self.database.read() as session:
            if scenario.guest:
                try:
                    return vouched_guest(session, scenario.guest)
                except Refusal:
                    missing = f"order {scenario.guest}"
            elif customer := find_customer(session, str(scenario.customer)):
                return customer
            else:
                missing = f"customer {scenario.customer}"
        raise InvalidEvaluation(f"{scenario.id}: the sample shop has no {missing}.")

    def _customers(self) -> set[Customer]:
        orders = io.StringIO(newline="")
        export_csv(self.database, seed_data.SHOP, Kind.ORDERS, orders)
        orders.seek(0)
        return {Customer(row["customer_id"]) for row in csv.DictReader(orders)}
