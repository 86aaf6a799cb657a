"""Random mixes of people, messages, confirmations and faults."""

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from sqlalchemy import delete, select, update

from assistant.manager import Manager
from db.principals import Guest
from db.tables import Conversation, Handoff, Order, PendingAction, Refund
from db.tables.base import now
from db.tables.chat import ActionStatus, Button
from db.vocabulary import Origin
from tests.support.chat import AGENT, EMILY, WANG, Chat
from tests.support.scenes import ASK_FOR_REFUND, ASK_FOR_STATUS, new_refunds, shop_records
from tests.support.scripted_provider import call, calls, cut, http_error, say

REQUESTS = {
    "emily": ASK_FOR_REFUND,
    "wang": "订单SO20240001帮我退款，因为水壶破损",
    "guest": ASK_FOR_REFUND,
    "staff": "Cancel order SO20240004 because it was ordered by mistake",
}
CHATTER = [
    *REQUESTS.values(),
    ASK_FOR_STATUS,
    "谁改过WO20240001",
    "Show my recent orders",
    "yes, but make it the other order",
    "ok?",
    "好的先不退了",
    "转人工",
]
MODEL_STEPS = [
    say("OK."),
    say(""),
    say("Your refund is submitted as RF20247777."),
    call("submit_refund_request", order_no="SO20240002", reason="the kettle is cracked", confirmed=True),
    calls(call("query_order_status", order_no="SO20240001"), call("query_work_orders"), call("x", "{")),
    call("query_work_order_log", work_order_id="WO20240002"),
    http_error(500),
    cut("Your"),
]
NEVER_SEES = {
    "emily": ["电热水壶", "王小雨", "Third breakage"],
    "wang": ["Glass Electric Kettle", "Emily", "Third breakage"],
    "guest": ["电热水壶", "Air Fryer", "Third breakage"],
    "staff": [],
}
people, steps = st.sampled_from(list(REQUESTS)), st.sampled_from(MODEL_STEPS)
verdicts = st.sampled_from([Button.CONFIRM, "yes", "好的", Button.CANCEL])


class Shopfront(RuleBasedStateMachine):
    def __init__(self, setup, script, totals):
        super().__init__()
        self.database, self.script, self.totals = setup.database, script, totals
        with self.database.write() as session:
            session.execute(update(Handoff).values(work_order_id=None))
            session.execute(delete(Refund).where(Refund.origin == Origin.DESKHAND))
            guest = Guest(session.scalar(select(Order.id).where(Order.order_no == "SO20240002")), "visit")
        principals = zip(REQUESTS, (EMILY, WANG, guest, AGENT), strict=True)
        self.chats = {name: Chat(Manager(setup), principal) for name, principal in principals}
        self.cards_seen = {name: [None] for name in self.chats}
        self.said_yes_to, self.written, self.left_for_staff = set(), set(), set()
        self.records = shop_records(self.database)

    def send(self, who, message, card_id):
        chat = self.chats[who]
        if message in (Button.CONFIRM, "yes", "好的"):
            self.said_yes_to.add(card_id)
        return chat.manager.follow(chat.manager.send(chat.principal, chat.id, message, card_id))

    def talk(self, who, message, card_id):
        *_, done = self.send(who, message, card_id)
        answers = self.chats[who].manager.answers(self.chats[who].principal, self.chats[who].id)
        assert all(each.is_finished and each.reply for each in answers)
        assert not any(
            "turn_failed" in each.trace.guards or each.trace.fallback == "error" for each in answers
        )
        assert not [secret for secret in NEVER_SEES[who] if secret in repr(answers)]
        assert not any("RF20247777" in each.reply for each in answers)
        if done.answer.proposal:
            self.cards_seen[who].append(done.answer.proposal.id)

    @initialize()
    def everyone_asks_for_a_refund(self):
        self.script["step"] = say("OK.")
        for who, request in REQUESTS.items():
            self.talk(who, request, None)

    @rule(who=people, message=st.sampled_from(CHATTER), step=steps)
    def chat(self, who, message, step):
        self.script["step"] = step
        self.talk(who, message, self.cards_seen[who][-1])

    @rule(who=people, verdict=verdicts, age=st.sampled_from([1, 1, 2]))
    def answer_a_card(self, who, verdict, age):
        self.talk(who, verdict, self.cards_seen[who][-age:][0])

    @rule(who=people, owner=people)
    def confirm_someone_elses_card(self, who, owner):
        if who != owner:
            chat = self.chats[who]
            chat.manager.ask(chat.principal, chat.id, Button.CONFIRM, self.cards_seen[owner][-1])

    @rule(who=people, message=verdicts | st.sampled_from(CHATTER), events=st.integers(0, 3))
    def crash(self, who, message, events):
        turn = self.send(who, message, self.cards_seen[who][-1])
        for _ in range(events):
            next(turn, None)
        turn.close()
        with self.database.write() as session:
            session.execute(update(Conversation).values(lease_until=None))

    @rule(who=people)
    def let_a_card_expire(self, who):
        with self.database.write() as session:
            card = PendingAction.id == self.cards_seen[who][-1]
            session.execute(update(PendingAction).where(card).values(expires_at=now()))

    @invariant()
    def records_change_only_by_a_handoff_or_once_for_each_yes(self):
        ours = PendingAction.conversation_id.in_([chat.id for chat in self.chats.values()])
        with self.database.read() as session:
            done = session.scalars(
                select(PendingAction).where(ours, PendingAction.status == ActionStatus.DONE)
            ).all()
            left_for_staff = set(session.scalars(select(Handoff.work_order_id))) - {None}
        records, written = shop_records(self.database), {action.id for action in done}
        assert written <= self.said_yes_to
        assert (records != self.records) == (written != self.written or left_for_staff != self.left_for_staff)
        self.records, self.written, self.left_for_staff = records, written, left_for_staff

        refunds = new_refunds(self.database)
        receipts = [each.receipt["fields"] for each in done if each.tool == "submit_refund_request"]
        assert sorted(each.refund_no for each in refunds) == sorted(each["refund_no"] for each in receipts)
        assert len({each.order_id for each in refunds}) == len(refunds)

    def teardown(self):
        self.totals.append(len(self.written))


def test_the_guarantees_hold_through_any_mix_of_people_messages_and_faults(scripted_chat):
    script, totals = {}, []
    setup = scripted_chat(then=lambda _: script["step"], outage_seconds=0).manager.setup
    run_state_machine_as_test(
        seed(3)(lambda: Shopfront(setup, script, totals)),
        settings=settings(
            max_examples=8,
            stateful_step_count=20,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert sum(totals) > 0, "no run got as far as a write"
