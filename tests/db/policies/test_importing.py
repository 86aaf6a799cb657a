import pytest
import sqlalchemy as sa

from db.policies import InvalidPolicy, PolicyReport, import_policies
from db.policies.importing import MAX_BYTES, MAX_PAGES
from db.tables import PolicySection


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "pages"
    (folder / "more").mkdir(parents=True)
    (folder / "returns.md").write_text("# Returns\n\nWithin 30 days.")
    (folder / "more" / "shipping.TXT").write_text("Shipping is free.")
    return folder


def stored(database):
    with database.read() as session:
        return sorted((row.source, row.text) for row in session.scalars(sa.select(PolicySection)))


def test_a_folder_gives_its_pages_but_not_hidden_or_other_files(database, folder):
    (folder / "._returns.md").write_bytes(b"\0\5\26\7")
    (folder / "logo.png").write_bytes(b"\x89PNG")
    assert import_policies(database, folder) == PolicyReport(added=2, changed=0, unchanged=0)
    assert stored(database) == [("returns.md", "Within 30 days."), ("shipping.TXT", "Shipping is free.")]


def test_importing_again_replaces_only_what_changed(database, folder):
    import_policies(database, folder)
    (folder / "returns.md").write_text("# Returns\n\nWithin 14 days.")
    assert import_policies(database, folder) == PolicyReport(added=0, changed=1, unchanged=1)
    assert stored(database) == [("returns.md", "Within 14 days."), ("shipping.TXT", "Shipping is free.")]


def test_importing_one_file_leaves_the_other_pages(database, folder):
    import_policies(database, folder)
    assert import_policies(database, folder / "returns.md") == PolicyReport(added=0, changed=0, unchanged=1)
    assert len(stored(database)) == 2


def test_a_dry_run_reports_and_stores_nothing(database, folder):
    assert import_policies(database, folder, dry_run=True) == PolicyReport(added=2, changed=0, unchanged=0)
    assert stored(database) == []


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "签收后七天内可以无理由退货，运费由买家承担。") for name in ("utf-8-sig", "gbk", "utf-16")),
        ("big5", "簽收後七天內可以無理由退貨，運費由買家負擔。"),
        ("cp1252", "We don’t refund the £5 fee."),
    ],
)
def test_pages_are_read_as_people_save_them(database, tmp_path, encoding, text):
    page = tmp_path / "page.md"
    page.write_bytes(f"# FAQ\r\n\r\n{text}\r\n".encode(encoding))
    import_policies(database, page)
    assert stored(database) == [("page.md", text)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.md", b"", "empty.md has no text"),
        ("title.md", b"# Only a title", "title.md has no text"),
        ("zeros.txt", b"\0" * 100, "zeros.txt can't be read as text"),
        ("image.md", b"\x89PNG\r\n" + bytes(range(256)) * 8, "image.md can't be read as text"),
        ("huge.md", b"a" * MAX_BYTES, "more than 1,000,000 bytes"),
        ("more/returns.md", b"Within 7 days.", "have the same name"),
    ],
    ids=["empty", "title", "zeros", "image", "huge", "twin"],
)
def test_after_one_bad_page_the_cause_is_named_and_nothing_is_imported(
    database, folder, name, content, cause
):
    (folder / name).write_bytes(content)
    with pytest.raises(InvalidPolicy, match=cause):
        import_policies(database, folder)
    assert stored(database) == []


def test_a_missing_file_is_named(database, tmp_path):
    with pytest.raises(InvalidPolicy, match=r"Can't read .*absent\.md"):
        import_policies(database, tmp_path / "absent.md")


def test_a_file_of_another_type_is_refused(database, tmp_path):
    (tmp_path / "terms.docx").write_bytes(b"PK")
    with pytest.raises(InvalidPolicy, match="not Markdown or text"):
        import_policies(database, tmp_path / "terms.docx")


@pytest.mark.parametrize(("count", "cause"), [(0, "holds no"), (MAX_PAGES + 1, "more than 200 pages")])
def test_a_folder_with_no_pages_or_too_many_is_refused(database, tmp_path, count, cause):
    for number in range(count):
        (tmp_path / f"{number}.md").write_text("Returns are free.")
    with pytest.raises(InvalidPolicy, match=cause):
        import_policies(database, tmp_path)
