import pytest

from db.refund_feed import changes_since
from db.tables import Refund
from db.transfer import Kind, Row, import_rows
from tests.support.records import SHOP
from tests.support.scenes import change


class Reader:
    def __init__(self, database):
        self.database, self.cursor = database, 0

    def poll(self, limit=10):
        with self.database.write() as session:
            refunds = [each.refund for each in changes_since(session, self.cursor, limit)]
        self.cursor = refunds[-1].feed_position if refunds else self.cursor
        return [each.refund_no for each in refunds]


@pytest.fixture
def reader(database, build):
    for number in ("R1", "R2", "R3"):
        build.refund(number)
    return Reader(database)


def test_each_reader_gets_every_refund_and_then_only_changes(reader, database):
    assert [reader.poll(2), reader.poll(2), reader.poll(2)] == [["R1", "R2"], ["R3"], []]
    change(database, Refund, Refund.key == "R3", amount=5)
    assert Reader(database).poll() == ["R1", "R2", "R3"]
    assert [reader.poll(), reader.poll()] == [["R3"], []]


def test_an_import_is_news_however_old_its_dates_unless_it_changes_nothing(reader, database):
    reader.poll()
    rows = [Row(1, {"refund_no": number, "created_at": "2001-01-01"}) for number in ("R2", "R4")]
    for expected in (["R2", "R4"], []):
        import_rows(database, SHOP, Kind.REFUNDS, rows)
        assert reader.poll() == expected


@pytest.mark.postgresql
def test_a_change_that_commits_late_is_not_skipped(reader, database):
    reader.poll()
    with database.write() as slow:
        slow.get(Refund, 1).amount = 5
        slow.flush()
        change(database, Refund, Refund.key == "R2", amount=5)
        assert reader.poll() == ["R2"]
    assert reader.poll() == ["R1"]
