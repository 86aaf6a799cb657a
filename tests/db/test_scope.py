from contextlib import suppress

import pytest

from db import people
from db.lookup import resolve_keys
from db.principals import Customer
from db.records import Records
from db.refusal import Refusal
from db.work_order_search import WorkOrderFilter, search_work_orders
from db.work_orders import read_log
from tests.support.records import ANN, CLERK
from tests.support.tangled_shop import NUMBERS, ORDERS, PARCELS, REACH, REFUNDS, WORK_ORDERS, tangle


@pytest.fixture(params=REACH)
def role(request):
    return request.param


@pytest.fixture
def records(build, role):
    principal = {"customer": ANN, "guest": tangle(build), "staff": CLERK}[role]
    with build.database.read() as session:
        yield Records(session, principal)


def keys(found):
    return {each.key for each in found if each}


def test_a_number_finds_a_record_only_within_reach(records, role):
    found = set()
    for number in NUMBERS:
        for find in (records.order, records.work_order, records.refund):
            with suppress(Refusal):
                found.add(find(f"＃{number.lower()} ").key)
        if records.orders_in_parcel(number) or records.work_orders_replaced_by(number):
            found.add(number)
    assert found == REACH[role]
    assert keys(resolve_keys(records.session, records.principal, NUMBERS)) == REACH[role]


def test_lists_and_counts_hold_exactly_what_is_within_reach(records, role):
    assert keys([*records.orders(), *records.work_orders(), *records.refunds()]) == REACH[role] - PARCELS
    assert records.count_orders() == len(REACH[role] & ORDERS)
    page = search_work_orders(records, WorkOrderFilter())
    assert (keys(page.work_orders), page.total) == (REACH[role] & WORK_ORDERS, len(REACH[role] & WORK_ORDERS))


def test_no_link_leads_out_of_reach_even_from_someone_elses_record(records, role):
    everything = Records(records.session, CLERK)
    linked = list(records.orders_in_parcel("SHARED1"))
    for order in everything.orders():
        linked += [*records.work_orders(order), *records.refunds(order)]
    for work_order in everything.work_orders():
        linked += [records.order_of(work_order), *records.refunds_on(work_order)]
    for refund in everything.refunds():
        linked += [records.order_of(refund), records.work_order_of(refund)]
    assert {"A100", "T100", "R100"} <= keys(linked) <= REACH[role] & (ORDERS | WORK_ORDERS | REFUNDS)


def test_only_staff_read_internal_notes_and_other_peoples_logs(records, role):
    notes = [entry.note for entry in read_log(records, Records(records.session, CLERK).work_orders())]
    hidden = ["Z: suspected fraud", "Z: unmarked", "Z: Bob's story"] if role == "staff" else [None]
    assert sorted(notes, key=str) == sorted(["We are on it", *hidden], key=str)


def test_a_principals_own_details_hold_nobody_elses(records, role):
    details = people.own_details(records.session, records.principal)
    assert details == people.PersonalDetails(set() if role == "staff" else {"Ann Archer"})


@pytest.mark.parametrize("stranger", ["", "None", "ANN", "%", "' OR 1=1 --"])
def test_an_unknown_customer_reaches_nothing_not_even_ownerless_records(build, stranger):
    tangle(build)
    with build.database.read() as session:
        assert resolve_keys(session, Customer(stranger), NUMBERS) == []
