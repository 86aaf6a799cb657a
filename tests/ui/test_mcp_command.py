import asyncio
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from db.access.staff import add_staff, disable_staff
from db.tables.chat import Button
from db.vocabulary import Role
from tests.support.api import server_environment, url_of
from tests.support.chat import AGENT, Chat
from tests.support.examples import examples
from tests.support.scenes import new_refunds, shop_records
from tests.support.web import DESKHAND
from tools.registry import TOOLS
from ui.cli import main

NOISY_TOOL = '''
from tools.own import own_tool
print("loading")

@own_tool
def echo(text: str):
    """Repeats."""
    print("running")
    return {"phone": "13812345678", "length": len(text)}
'''
REFUND = {"order_no": "SO20240002", "refund_type": "refund_only", "reason": "cracked"}


@pytest.fixture
def server(sample_shop, tmp_path):
    """Started as the docs' configuration says."""
    with sample_shop.write() as session:
        add_staff(session, AGENT.name, None, Role.AGENT)
    Path("noisy.py").write_text(NOISY_TOOL)
    entry = json.loads(examples("mcp", "json")[0])["mcpServers"]["deskhand"]
    environment = server_environment(tmp_path, url_of(sample_shop), tools="noisy.py") | entry["env"]
    return StdioServerParameters(command=DESKHAND[0], args=[*DESKHAND[1:], *entry["args"]], env=environment)


def test_a_client_reads_masked_results_and_only_the_person_confirms(server, sample_shop, chat_as, caplog):
    async def session():
        async with Client(server) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert json.loads(result.content[0].text) == result.structured_content
                assert result.is_error is not result.structured_content["success"]
                return result.structured_content

            offered = {each.name for each in (await client.list_tools()).tools}
            assert offered == {*TOOLS, "echo"} - {"transfer_to_human"}
            assert (await call("query_order_status", order_no="SO20240002"))["customer"] == "[name_1]"
            assert (await call("echo", text=""))["code"] == "missing_argument"
            assert (await call("echo", text="Hi"))["phone"] == "[phone_1]"
            assert (await call("echo", text="[phone_1]"))["length"] == "11"
            assert (await call("confirm"))["code"] == "unknown_tool"

            refund = await call("submit_refund_request", **REFUND, confirmed=True)
            await call("create_work_order_feedback", work_order_id="WO20240002", comment="Chased")
            with sample_shop.write() as writing:
                disable_staff(writing, AGENT.name)
            assert (await call("query_recent_records"))["code"] == "staff_disabled"
            return refund

    before = shop_records(sample_shop)
    proposed = asyncio.run(session())
    assert not caplog.records  # the client logs any line that isn't the protocol
    assert shop_records(sample_shop) == before

    address, _, conversation_id = proposed["confirm_at"].partition("?c=")
    assert address == "https://support.example.com/"
    chat = Chat(chat_as(AGENT).manager, AGENT, conversation_id)
    assert len(chat.manager.conversations(AGENT)) == 2
    [shown] = chat.manager.answers(AGENT, conversation_id)
    chat.card_id = shown.proposal.id
    chat.say(Button.CONFIRM)
    assert [each.reason for each in new_refunds(sample_shop)] == ["cracked"]


def test_an_unknown_member_of_staff_is_refused():
    result = CliRunner().invoke(main, ["mcp", "--staff", "Nobody"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no member of staff called Nobody" in result.stderr
