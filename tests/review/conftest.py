"""Each test of a served page runs on both kinds of site. The tests share the servers and one browser."""

import pytest
from support import sites
from support.browser import browser, tab  # noqa: F401
from support.postgres import postgres  # noqa: F401
from support.scripted_facts import scripted_facts  # noqa: F401
from support.serving import serve  # noqa: F401


@pytest.fixture(scope="session")
def alone(tmp_path_factory):
    with sites.alone(tmp_path_factory.mktemp("alone")) as made:
        yield made


@pytest.fixture(scope="session")
def deployed(tmp_path_factory, postgres):  # noqa: F811
    with sites.deployed(tmp_path_factory.mktemp("deployed"), postgres.new_schema()) as made:
        yield made


@pytest.fixture(params=["alone", "deployed"])
def site(request, tab):  # noqa: F811
    """With `tab` signed in to it."""
    made = request.getfixturevalue(request.param)
    if made.token:
        cookies = made.api.post("/session").cookies
        made.api.cookies.clear()
        tab.context.add_cookies([{"name": name, "value": value, "url": made.url} for name, value in cookies.items()])
    return made
