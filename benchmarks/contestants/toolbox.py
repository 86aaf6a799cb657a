"""What the peers share with Deskhand: its system prompt, and its tools over the same database.

They run the tools bare, without Deskhand's schema validation, grounding or masking.
"""

from dataclasses import dataclass
from typing import Any

from assistant.turn.history import compact_json
from benchmarks.shop import customer_id, language_of
from db.conversations import start_conversation
from db.database import Database
from db.principals import Customer
from db.records import Records
from db.refusal import Refusal
from prompts import say
from seed_data import SHOP
from tools.desk import Desk
from tools.registry import TOOLS, tools_for
from tools.results import failure, flatten
from tools.tool import Area

SYSTEM_PROMPT = say("en", "system.prompt", shop=SHOP.name, is_staff=False)
OFFERED = tools_for(TOOLS, Customer(""), Area.ALL)
NEED_APPROVAL = {tool.name for tool in OFFERED if tool.preview}
API_KEY = "unused"


@dataclass(frozen=True)
class Toolbox:
    database: Database
    customer: Customer
    language: str
    conversation_id: str

    @classmethod
    def open(cls, database: Database, serial: int) -> "Toolbox":
        customer, language = Customer(customer_id(serial)), language_of(serial)
        with database.write() as session:
            return cls(database, customer, language, start_conversation(session, customer, language).id)

    def run(self, name: str, arguments: dict[str, Any]) -> str:
        tool = TOOLS[name]
        try:
            with self.database.write() if tool.writes else self.database.read() as session:
                desk = Desk(Records(session, self.customer), SHOP, self.language, self.conversation_id)
                view = tool.run(desk, tool.arguments.model_validate(arguments))
        except Refusal as refusal:
            return compact_json(failure(refusal.code, refusal.sentence(self.language)))
        return compact_json({"success": True, **flatten(view.model_dump(mode="json", exclude_defaults=True))})
