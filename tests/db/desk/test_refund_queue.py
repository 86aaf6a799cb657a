import pytest

from db.desk.refund_queue import STAGES, count_at, decide, refunds_at
from db.money import parse_amount
from db.records import Records
from db.refusal import Refusal
from db.vocabulary import RefundStatus as Status
from db.work_orders import read_log
from seed_data import SHOP
from tests.support.chat import AGENT, EMILY, WANG
from tests.support.desk import at_once, attempt, latest


def request_refund(chat):
    answer = chat.say("I want to return order SO20240002 because it arrived damaged", "yes")
    return answer.trace.steps[0].result["refund_no"]


def deciding(database, number):
    return lambda seen, decision, **more: attempt(
        database, decide, AGENT, SHOP, number, seen=seen, decision=decision, **more
    )


def stage_of(database, number):
    with database.read() as session:
        [stage] = [
            each for each in STAGES if number in [r.refund_no for r in refunds_at(session, each, 0, 99)]
        ]
    return stage


def test_each_step_of_a_return_reaches_the_customers_conversation(sample_shop, chat_as):
    chat = chat_as(EMILY)
    number = request_refund(chat)
    step = deciding(sample_shop, number)
    assert stage_of(sample_shop, number) == "to_review"

    step(Status.REQUESTED, Status.APPROVED, amount=5000)
    assert all(part in latest(chat).reply for part in (number, "$50.00", "$68.50", SHOP.return_address))
    assert stage_of(sample_shop, number) == "awaiting_return"
    assert step(Status.APPROVED, Status.PAID) == "refund_cannot_move"

    step(Status.APPROVED, Status.RECEIVED)
    assert stage_of(sample_shop, number) == "to_pay"
    step(Status.RECEIVED, Status.PAID)
    assert "has paid" in latest(chat).reply
    assert stage_of(sample_shop, number) == "finished"


def test_a_rejection_needs_a_reason_and_gives_it(sample_shop, chat_as):
    chat = chat_as(EMILY)
    step = deciding(sample_shop, request_refund(chat))
    assert step(Status.REQUESTED, Status.REJECTED, reason=" ") == "rejection_needs_reason"
    step(Status.REQUESTED, Status.REJECTED, reason="The photo shows another kettle.")
    assert "The photo shows another kettle." in latest(chat).reply


def test_agents_deciding_at_once_give_one_decision(sample_shop, chat_as):
    chat = chat_as(EMILY)
    step = deciding(sample_shop, request_refund(chat))
    codes = at_once(
        lambda each: step(Status.REQUESTED, each, reason="No."), [Status.APPROVED, Status.REJECTED] * 4
    )
    assert sorted(codes, key=str) == [None] + ["already_decided"] * 7
    assert [answer.question for answer in chat.manager.answers(EMILY, chat.id)].count("") == 1


def test_a_refund_made_on_a_customers_behalf_is_logged_under_the_agent_and_told_to_the_customer(
    sample_shop, chat_as
):
    staff = chat_as(AGENT)
    number = request_refund(staff)
    assert f"{AGENT.name}, Refund requested" in staff.say("history of ticket WO20240002").reply
    deciding(sample_shop, number)(Status.REQUESTED, Status.APPROVED)
    [conversation] = staff.manager.conversations(EMILY)
    assert "is approved for $68.50" in staff.manager.answers(EMILY, conversation.id)[-1].reply
    assert not staff.manager.conversations(WANG)


def test_every_refund_is_at_exactly_one_stage(sample_shop):
    with sample_shop.read() as session:
        listed = [refund.refund_no for stage in STAGES for refund in refunds_at(session, stage, 0, 99)]
        assert len(listed) == len(set(listed)) == sum(count_at(session, stage) for stage in STAGES) == 22


@pytest.mark.parametrize(
    ("typed", "amount"), [("50", 5000), (" ¥1,299.5 ", 129950), ("１２.３０", 1230), ("30元", 3000)]
)
def test_an_amount_is_read_as_people_type_it(typed, amount):
    assert parse_amount(typed, "CNY") == amount


@pytest.mark.parametrize("typed", ["", "abc", "12,50", "1.234", "-5", "1e3", "NaN", "9" * 30])
def test_a_doubtful_amount_is_refused(typed):
    with pytest.raises(Refusal, match="bad_amount"):
        parse_amount(typed, "CNY")


def test_a_decision_on_an_imported_refund_is_logged(build):
    build.refund(order=build.order(), status="requested")
    deciding(build.database, "R100")(Status.REQUESTED, Status.APPROVED)
    with build.acting_as(AGENT) as records:
        entry = read_log(records, records.work_orders())[0]
    assert (entry.operator, entry.action) == (AGENT.name, "refund_approved")


def test_news_of_a_refund_follows_a_reassigned_order(sample_shop, chat_as):
    chat = chat_as(EMILY)
    number = request_refund(chat)
    with sample_shop.write() as session:
        Records(session, AGENT).order("SO20240002").customer_id = WANG.id
    deciding(sample_shop, number)(Status.REQUESTED, Status.APPROVED)
    assert latest(chat).question == "yes"
    assert [each.title for each in chat.manager.conversations(WANG)] == [number]
