"""The shop's own policy pages."""

from pydantic import BaseModel

from db.policies import search_policies
from db.refusal import Refusal
from tools.desk import Desk
from tools.results import View
from tools.tool import Area, tool


class PolicyArguments(BaseModel):
    question: str


class Passage(View):
    source: str
    heading: str | None
    text: str


class PolicyAnswer(View):
    passages: list[Passage]


@tool(Area.GENERAL | Area.REFUNDS)
def query_policy(desk: Desk, arguments: PolicyArguments) -> PolicyAnswer:
    """Returns passages of the shop's policies, with their source. For general questions on returns, shipping,
    warranty, invoices or payment: "can I return", "运费谁出"."""
    found = search_policies(desk.records.session, arguments.question, desk.language)
    if not found:
        raise Refusal("no_policy")
    return PolicyAnswer(
        passages=[Passage(source=each.title, heading=each.heading, text=each.text) for each in found]
    )
