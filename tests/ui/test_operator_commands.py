import pytest
from click.testing import CliRunner

from tests.support.scripted_provider import ScriptedProvider, http_error
from ui.cli import main


def run(*arguments, stdin=None, **environment):
    return CliRunner().invoke(main, arguments, input=stdin, env=environment)


def test_staff_are_added_listed_disabled_and_enabled_by_a_new_password():
    assert run("staff", "add", "陈静", "--role", "admin", stdin="a long password\n").exit_code == 0
    run("staff", "disable", "陈静")
    assert run("staff", "list").stdout == "陈静\tadmin\tdisabled\n"
    run("staff", "password", "陈静", stdin="another long password\n")
    assert run("staff", "list").stdout == "陈静\tadmin\tactive\n"


def test_there_is_no_default_password():
    result = run("staff", "add", "Ada", stdin="")
    assert (result.exit_code, run("staff", "list").stdout) == (2, "")
    assert "10 to 256 characters" in result.stderr


def test_doctor_passes_a_fresh_install_and_says_what_to_do_next():
    result = run("doctor")
    assert result.exit_code == 0
    assert all(part in result.stdout for part in ("deskhand import orders", "deskhand staff add", "built-in"))


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("DESKHAND_TIMEZONE", "Mars/Olympus", "DESKHAND_TIMEZONE"),
        ("DESKHAND_MODLE", "x", "No such setting: DESKHAND_MODLE"),
        ("DESKHAND_EXTRA_BODY", "{oops", "DESKHAND_EXTRA_BODY: Invalid JSON"),
        ("DESKHAND_LINK_SECRET", "short", "at least 32"),
        ("DESKHAND_EMBED_ORIGINS", "https://a.example.com; script-src *", "a scheme and a host"),
        ("DESKHAND_NOTIFY_URLS", "nonsense://x", "Apprise"),
        ("DESKHAND_DATABASE_URL", "not a url", "should look like"),
        ("DESKHAND_DATABASE_URL", "sqlite:///no/such/folder/x.db", "Can't open"),
    ],
)
def test_doctor_names_a_wrong_setting(name, value, expected):
    result = run("doctor", **{name: value})
    assert result.exit_code == 1
    assert expected in result.stdout


def test_doctor_names_a_providers_fault_and_prints_the_payload_but_not_the_key():
    with ScriptedProvider(then=http_error(401)) as provider:
        settings = {"DESKHAND_MODEL": "m", "OPENAI_BASE_URL": provider.url, "OPENAI_API_KEY": "sk-secret"}
        result = run("doctor", "--payload", **settings)
    assert result.exit_code == 1
    assert "OPENAI_API_KEY" in result.stdout
    assert provider.raw[0].decode() in result.stdout
    assert "sk-secret" not in result.output


def test_an_empty_database_does_not_pass_for_a_backup(tmp_path):
    result = run("backup", "copy.db")
    assert (result.exit_code, (tmp_path / "copy.db").exists()) == (2, False)
    assert "DESKHAND_HOME" in result.stderr
