import tomllib
from importlib.resources import files

import pytest

from db import vocabulary
from db.transfer import COLUMNS, Kind
from db.transfer.aliases import code_for
from db.transfer.headings import read_header
from db.transfer.merge.order_status import Payment

TABLE = tomllib.loads(files("db.transfer").joinpath("aliases.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("kind", Kind)
def test_every_heading_leads_to_the_column_it_is_listed_under(kind):
    for column, aliases in TABLE["headings"][kind].items():
        assert column in COLUMNS[kind]
        for alias in aliases:
            assert read_header(kind, 1, [alias.upper()], {}).columns == [column], alias


@pytest.mark.parametrize("name", TABLE["values"])
def test_every_word_leads_to_the_value_it_is_listed_under(name):
    codes = getattr(vocabulary, name, Payment)
    for code, words in TABLE["values"][name].items():
        assert {code_for(codes, word) for word in [code, *words]} == {codes(code)}
