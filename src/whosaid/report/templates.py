"""What the HTML pages share: Jinja's settings, and their inline styles and scripts."""

import base64
import hashlib
from importlib.resources import files

import jinja2
from markupsafe import Markup

from whosaid.report.escapes import printable


def environment(folder: str) -> jinja2.Environment:
    """For the templates in a folder of `report`."""
    return jinja2.Environment(
        loader=jinja2.PackageLoader("whosaid.report", folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # A direction override in one name would turn the figures beside it around.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )


def source(path: str) -> Markup:
    """A style sheet or a script in `report`, to be put in a page as it is."""
    return Markup(files("whosaid.report").joinpath(path).read_text("utf-8"))


def policy_hash(source: str) -> Markup:
    """How a content security policy allows an inline style sheet or script."""
    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'")
