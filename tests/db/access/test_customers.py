import pytest
from sqlalchemy import update

from db.access.customers import sign_in_guest, vouched_customer
from db.principals import Customer
from db.records import Records
from db.refusal import Refusal
from db.tables import CustomerProfile, Order


def refusal_of(database, order_no, contact, address="here"):
    with pytest.raises(Refusal) as caught:
        sign_in_guest(database, order_no, contact, address)
    return caught.value.code


@pytest.mark.parametrize("phone", ["13800138001", "+86 138-0013-8001", "１３８００１３８００１"])
def test_a_guest_opens_that_order_only(sample_shop, phone):
    guest = sign_in_guest(sample_shop, " so20240001", phone, "here")
    with sample_shop.read() as session:
        assert [order.order_no for order in Records(session, guest).orders()] == ["SO20240001"]


def test_each_visit_is_a_different_principal_and_success_uses_up_no_attempts(sample_shop):
    assert len({sign_in_guest(sample_shop, "SO20240001", "13800138001", "here") for _ in range(25)}) == 25


def test_an_email_address_works_in_any_case(sample_shop):
    with sample_shop.write() as session:
        session.execute(update(Order).values(email="Some.One@example.com"))
    assert sign_in_guest(sample_shop, "SO20240002", "some.one@EXAMPLE.com ", "here").order_id


@pytest.mark.parametrize(
    ("order_no", "contact"),
    [
        ("SO20240001", "13800138002"),
        ("SO99999999", "13800138001"),
        ("SO20240001", ""),
        ("SO20240001", "8001"),
    ],
)
def test_a_failure_does_not_say_which_part_was_wrong(sample_shop, order_no, contact):
    assert refusal_of(sample_shop, order_no, contact) == "wrong_order_or_contact"


@pytest.mark.parametrize("contact", ["", "@", "w***@example.com", "138****8001"])
def test_a_missing_or_masked_contact_opens_nothing(sample_shop, contact):
    with sample_shop.write() as session:
        session.execute(update(Order).values(email="w***@example.com", phone="138****8001", phone_key=None))
    assert refusal_of(sample_shop, "SO20240001", contact) == "wrong_order_or_contact"


@pytest.mark.parametrize("order_no", ["SO20240001", "SO99999999"])
def test_guesses_at_one_order_are_limited_whether_or_not_it_exists(sample_shop, order_no):
    codes = [refusal_of(sample_shop, order_no, "13900000000", address=str(place)) for place in range(6)]
    assert codes == ["wrong_order_or_contact"] * 5 + ["too_many_attempts"]


def test_guesses_from_one_address_are_limited(sample_shop):
    codes = [refusal_of(sample_shop, f"SO{place}", "13900000000") for place in range(21)]
    assert codes[-2:] == ["wrong_order_or_contact", "too_many_attempts"]


def test_a_customer_with_no_orders_yet_can_still_ask_for_a_person(sample_shop, chat_as):
    with sample_shop.write() as session:
        newcomer = vouched_customer(session, "New@example.com")
    assert newcomer == Customer("new@example.com")
    assert chat_as(newcomer).say("let me talk to a human").trace.steps[0].result["work_order_id"]


@pytest.mark.parametrize(
    ("stored", "typed"), [("+852 9123 4567", "91234567"), ("0412 345 678", "+61412345678")]
)
def test_a_short_national_number_matches_with_or_without_its_country_code(build, stored, typed):
    build.order(phone=stored)
    assert sign_in_guest(build.database, "A100", typed, "here").order_id
    assert refusal_of(build.database, "A100", typed[-7:]) == "wrong_order_or_contact"


def test_the_address_on_a_gift_does_not_open_the_buyers_account(build):
    build.add(CustomerProfile(id="buyer", email="friend@example.com"))
    with build.database.write() as session:
        assert vouched_customer(session, "friend@example.com") == Customer("friend@example.com")
