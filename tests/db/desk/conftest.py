import pytest

from db.access.staff import add_staff
from db.desk.presence import mark_online
from db.vocabulary import Role
from tests.support.chat import AGENT


@pytest.fixture
def agent_online(sample_shop):
    with sample_shop.write() as session:
        add_staff(session, AGENT.name, None, Role.AGENT)
    mark_online(sample_shop, AGENT)
