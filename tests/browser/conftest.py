import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.visitor import Visitor, find_browser, serving


@pytest.fixture(scope="package")
def browser():
    if not find_browser():
        pytest.skip("no Chromium, Chrome or Edge was found on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture(scope="package")
def server_folder(tmp_path_factory):
    """The server's working and temporary folder."""
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="package")
def address(browser, server_folder):
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(server_folder))
    with serving(cwd=server_folder, env=os.environ | temporary) as (address, _):
        yield address


@pytest.fixture
def analyst(browser, address):
    visitor = Visitor(browser, address)
    yield visitor
    visitor.context.close()
    assert [url for url in visitor.requests if not url.removeprefix("blob:").startswith((address, "data:"))] == []
