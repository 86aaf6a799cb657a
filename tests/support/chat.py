"""Talks to the manager as an interface does, remembering which card is on screen."""

from db.principals import Customer, Staff

WANG = Customer("C1001")
EMILY = Customer("C2001")
AGENT = Staff("陈静")


class Chat:
    def __init__(self, manager, principal, conversation_id=None):
        self.manager, self.principal = manager, principal
        self.id = conversation_id or manager.start(principal, "zh" if principal in (WANG, AGENT) else "en")
        self.card_id = None

    def say(self, *messages):
        """Sends each message, or Button, in turn, and returns the last answer."""
        for message in messages:
            answer = self.manager.ask(self.principal, self.id, message, self.card_id)
            self.card_id = answer.proposal.id if answer.proposal else None
        return answer


def tools_called(answer):
    return [step.name for step in answer.trace.steps]
