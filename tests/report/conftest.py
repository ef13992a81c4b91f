"""A real browser for the tests of the HTML pages."""

import shutil

import pytest

# Without these, Chromium calls home at every start.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@pytest.fixture(scope="session")
def browser():
    """Playwright's handle on the system's Chromium, headless."""
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", *OFFLINE]
        )
        yield launched
        launched.close()


@pytest.fixture(params=["auto", "none"])
def anchoring(request):
    """Sets a page's scroll anchoring, which not every browser has."""
    script = f"document.documentElement.style.overflowAnchor = '{request.param}'"
    return lambda page: (page.evaluate(script), page)[1]
