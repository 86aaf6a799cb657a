import json
import re
import subprocess
import sys
import sysconfig
import urllib.request
import venv
from pathlib import Path

import pytest

from prompts import LANGUAGES, load
from ui.settings import Settings

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="The environment is laid out as on POSIX")
def test_the_wheel_runs_from_an_empty_folder(tmp_path, home):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    [wheel] = tmp_path.glob("*.whl")
    run(
        sys.executable, "-m", "uv", "pip", "install", "--offline", "--no-deps", "--python", environment, wheel
    )
    # The dependencies are borrowed, so that nothing is downloaded. The source tree isn't on this path.
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    deskhand = environment / "bin" / "deskhand"

    with subprocess.Popen(
        [deskhand, "demo", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            url = demo.stdout.readline().split()[-1]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert "Emily Carter" in opener.open(url).read().decode()
            assert b".card" in opener.open(f"{url}/assets/app.css").read()
        finally:
            demo.kill()
    assert not (home / "deskhand.db").exists()  # the demo never touches the real database

    Path("orders.csv").write_text("order_no,customer_id,status\nA1001,u1,shipped\n")
    run(deskhand, "import", "orders", "orders.csv")
    assert (
        "shipped"
        in json.loads(run(deskhand, "chat", "--customer", "u1", "--json", input="status of A1001\n"))["reply"]
    )


def keys_of(table, prefix=""):
    return {
        key
        for name, value in table.items()
        for key in (keys_of(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name])
    }


@pytest.mark.parametrize("file", ["dialogue", "labels", "notes", "notices", "page", "results"])
def test_both_languages_have_the_same_texts(file):
    first, second = (keys_of(load(f"{language}/{file}")) for language in LANGUAGES)
    assert first == second


def test_every_setting_is_documented():
    documented = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = {
        field.validation_alias or f"DESKHAND_{name.upper()}" for name, field in Settings.model_fields.items()
    }
    assert names == set(re.findall(r"\b(?:DESKHAND|OPENAI)_[A-Z_]+", documented))


def test_every_link_between_the_docs_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [
        (page, target)
        for page in pages
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
