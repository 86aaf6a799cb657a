import shutil
import threading

from click.testing import CliRunner

import seed_data
from db.backup import count_records
from db.database import Database
from tests.support.chat import EMILY
from ui.cli import main


def test_a_backup_taken_during_chat_restores_whole(home, tmp_path, chat_as):
    database = Database.at(home / "deskhand.db")
    seed_data.load(database)
    chat = chat_as(EMILY, database=database)
    receipt = chat.say("cancel order SO20240004 because I ordered it by mistake", "yes")
    writer = threading.Thread(target=chat.say, args=["Where is SO20240006?"] * 20)
    writer.start()
    result = CliRunner().invoke(main, ["backup", "copy.db"])
    writer.join()
    assert result.exit_code == 0
    assert CliRunner().invoke(main, ["backup", "copy.db"]).exit_code == 2  # it never overwrites

    restored = Database.at(shutil.copy("copy.db", tmp_path / "restored.db"))
    assert count_records(restored) == count_records(database)
    resumed = chat_as(EMILY, database=restored)
    resumed.id = chat.id
    assert receipt.trace.steps[0].result["refund_no"] in resumed.say("refund status of SO20240004").reply
