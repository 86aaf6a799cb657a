import pytest

from assistant.models.provider import ProviderSettings


def test_the_key_is_not_in_the_repr():
    assert "sk-secret" not in repr(ProviderSettings("m", api_key="sk-secret"))


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"model": " "}, "DESKHAND_MODEL"),
        ({"base_url": "localhost:11434/v1"}, "OPENAI_BASE_URL"),
        ({"base_url": "http://localhost:port/v1"}, "OPENAI_BASE_URL"),
        ({"base_url": "http://[::1/v1"}, "OPENAI_BASE_URL"),
        ({"base_url": "http://localhost/v1\n"}, "OPENAI_BASE_URL"),
        ({"api_key": "sk-secret\n"}, "OPENAI_API_KEY"),
        ({"api_key": "sk-secret。"}, "OPENAI_API_KEY"),
        ({"api": "completions"}, "DESKHAND_API"),
        ({"extra_body": {"stream": False}}, "DESKHAND_EXTRA_BODY"),
        ({"extra_body": {"temperature": float("nan")}}, "DESKHAND_EXTRA_BODY"),
        ({"context_tokens": 2048}, "DESKHAND_CONTEXT_TOKENS"),
        ({"outage_seconds": -1}, "DESKHAND_OUTAGE_SECONDS"),
    ],
)
def test_a_value_that_could_never_work_is_refused_by_name(changes, name):
    with pytest.raises(ValueError, match=name) as caught:
        ProviderSettings(**{"model": "m"} | changes)
    assert "secret" not in str(caught.value)
