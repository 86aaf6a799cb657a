from pathlib import Path

import pytest
from click.testing import CliRunner

from ui.cli import main


def deskhand(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def import_orders(content, *options):
    Path("in.csv").write_text(content, encoding="utf-8")
    return deskhand("import", "orders", "in.csv", *options)


def test_an_import_reports_and_an_export_shows_it():
    result = import_orders(
        "单据,商品,金额,备注\nA1,茶,268.5,x\n", "--map", "单据=order_no", "--map", "金额=total_paid"
    )
    assert result.exit_code == 0
    assert "1 added" in result.stdout
    assert "'备注'" in result.stdout
    assert "no owner" in result.stdout
    headings, row = deskhand("export", "orders").stdout.splitlines()
    assert headings.startswith("order_no,customer_id,")
    assert row == "A1,,,,,,,茶,,,268.50,,,,,,,"


def test_a_dry_run_writes_nothing():
    assert "dry run" in import_orders("order_no\nA1\n", "--dry-run").stdout
    assert "A1" not in deskhand("export", "orders").stdout


def test_an_invalid_file_exits_2_and_its_suggested_fix_works():
    content = "order_no,Created at\nA1,03/04/2026\n"
    result = import_orders(content)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "row 2, column Created at" in result.stderr
    assert "--date-order" in result.stderr
    import_orders(content, "--date-order", "dmy")
    assert "2026-04-03" in deskhand("export", "orders").stdout


@pytest.mark.parametrize("options", [("--map", "oops"), ("--encoding", "nope"), ("--encoding", "hex")])
def test_a_bad_option_exits_2(options):
    assert import_orders("order_no\nA1\n", *options).exit_code == 2


def test_a_long_import_shows_progress_on_standard_error(monkeypatch):
    monkeypatch.setattr("ui.cli.transfer._SECONDS_BETWEEN_UPDATES", 0)
    assert "Writing: 1 of 1 rows" in import_orders("order_no\nA1\n").stderr


@pytest.mark.parametrize(("name", "start"), [("out.csv", b"\xef\xbb\xbforder_no"), ("out.XLSX", b"PK")])
def test_a_file_for_excel_can_be_imported_again(name, start):
    import_orders("order_no\n007\n")
    result = deskhand("export", "orders", "--output", name)
    assert Path(name).read_bytes().startswith(start)
    assert ("Excel would alter" in result.stderr) == name.endswith("csv")
    assert "1 unchanged" in deskhand("import", "orders", name).stdout


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_output_that_cannot_be_written_exits_2(name):
    assert deskhand("export", "orders", "-o", f"missing/{name}").exit_code == 2


def test_policies_come_from_a_folder():
    Path("pages").mkdir()
    assert deskhand("import", "policies", "pages").exit_code == 2
    Path("pages/returns.md").write_text("# Returns\n\nSend it back within 30 days.\n")
    assert deskhand("import", "policies", "pages", "--reassign").exit_code == 2
    assert "1 added" in deskhand("import", "policies", "pages").stdout
