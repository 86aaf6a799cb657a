import pytest

from tests.support.api import bearer, new_key, open_api  # noqa: F401
from tests.support.scenes import scripted_chat  # noqa: F401


@pytest.fixture
def client(open_api):  # noqa: F811
    return open_api()


@pytest.fixture
def back_end(client, sample_shop):
    client.headers.update(bearer(new_key(sample_shop)))
    return client
