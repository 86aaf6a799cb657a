from datetime import timedelta

import pytest
from sqlalchemy import select, update

from db.access import staff
from db.access.sessions import end_session, find_visitor, start_session
from db.principals import Staff
from db.refusal import Refusal
from db.tables import RateCounter, StaffAccount, WebSession
from db.tables.base import now
from db.vocabulary import Role

PASSWORD = "correct horse battery"


@pytest.fixture
def token(database):
    with database.write() as session:
        staff.add_staff(session, "Ada", PASSWORD, Role.ADMIN)
        return start_session(session, Staff("Ada"), "en")


def refusal_of(database, name, password, address="here"):
    with pytest.raises(Refusal) as caught:
        staff.sign_in_staff(database, name, password, address)
    return caught.value.code


def test_neither_the_password_nor_the_token_is_stored(database, token):
    with database.read() as session:
        assert session.scalar(select(StaffAccount.password_hash)).startswith("$argon2id$")
        assert session.scalar(select(WebSession.token_hash)) != token
        assert find_visitor(session, token).role is Role.ADMIN


def test_a_name_signs_in_whatever_its_case_or_width(database, token):
    assert staff.sign_in_staff(database, " ＡＤＡ ", PASSWORD, "here") == Staff("Ada")


def test_an_unknown_name_and_a_wrong_password_get_the_same_answer(database, token):
    assert refusal_of(database, "Ada", "wrong") == refusal_of(database, "Bob", PASSWORD) == "wrong_password"


def test_an_account_with_no_password_accepts_none(database):
    with database.write() as session:
        staff.add_staff(session, "Demo", None, Role.ADMIN)
    assert refusal_of(database, "Demo", "") == "wrong_password"


def test_five_failures_block_the_name_until_the_period_ends(database, token):
    codes = [refusal_of(database, "Ada", "wrong", address=str(place)) for place in range(5)]
    assert [*codes, refusal_of(database, "ada", PASSWORD)] == ["wrong_password"] * 5 + ["too_many_attempts"]
    with database.write() as session:
        session.execute(update(RateCounter).values(resets_at=now()))
    assert staff.sign_in_staff(database, "Ada", PASSWORD, "here") == Staff("Ada")


@pytest.mark.parametrize(
    "end",
    [
        lambda session, token: staff.disable_staff(session, "ada"),
        lambda session, token: staff.set_password(session, "Ada", "another long password"),
        end_session,
        lambda session, token: session.execute(
            update(WebSession).values(expires_at=now() - timedelta(seconds=1))
        ),
    ],
    ids=["disabled", "new password", "signed out", "expired"],
)
def test_a_session_ends(database, token, end):
    with database.write() as session:
        end(session, token)
    with database.read() as session:
        assert find_visitor(session, token) is None


def test_someone_disabled_cannot_sign_in(database, token):
    with database.write() as session:
        staff.disable_staff(session, "Ada")
    assert refusal_of(database, "Ada", PASSWORD) == "wrong_password"


@pytest.mark.parametrize(
    ("name", "password", "code"),
    [("ADA", PASSWORD, "staff_exists"), (" ", PASSWORD, "bad_staff_name"), ("Bob", "short", "bad_password")],
)
def test_a_bad_new_account_is_refused(database, token, name, password, code):
    with pytest.raises(Refusal, match=code), database.write() as session:
        staff.add_staff(session, name, password, Role.AGENT)
