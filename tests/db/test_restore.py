from contextlib import closing

import pytest
from click.testing import CliRunner

import seed_data
from db.access.staff import add_staff, sign_in_staff
from db.database import Database
from db.tables import Base
from db.vocabulary import Role
from tests.support.api import new_key, url_of
from tests.support.chat import EMILY
from tests.support.desk import photo
from tests.support.scenes import ASK_FOR_REFUND, new_refunds, other_tab
from ui.cli import main


def restore(file, database):
    return CliRunner().invoke(main, ["restore", str(file)], env={"DESKHAND_DATABASE_URL": url_of(database)})


def everything(database):
    with database.read() as session:
        return {
            table.name: sorted(map(repr, session.execute(table.select())))
            for table in Base.metadata.sorted_tables
        }


def test_a_sqlite_database_moves_whole_and_its_conversations_carry_on(database, chat_as, tmp_path):
    with closing(Database.at(tmp_path / "old.db")) as old:
        seed_data.load(old)
        new_key(old)
        with old.write() as session:
            add_staff(session, "Kim", "a long password", Role.ADMIN)
        chat = chat_as(EMILY, database=old)
        list(chat.manager.follow(chat.manager.send(EMILY, chat.id, "", photos=[photo()])))
        chat.say(ASK_FOR_REFUND)

        assert "turns: 2" in restore(tmp_path / "old.db", database).output
        assert everything(database) == everything(old)

    assert sign_in_staff(database, "Kim", "a long password", "here").name == "Kim"
    other_tab(chat, chat_as(EMILY, database=database).manager).say("yes")
    assert len(new_refunds(database)) == 1


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "isn't empty"), (b"", "Can't read"), (b"a,b" * 99, "Can't read")]
)
def test_a_used_database_or_a_wrong_file_changes_nothing(database, build, tmp_path, content, cause):
    file, before = tmp_path / "old.db", everything(database)
    if content is None:
        Database.at(file).close()
    else:
        file.write_bytes(content)
    result = restore(file, database)
    assert result.exit_code == 2
    assert cause in result.output
    assert everything(database) == before
