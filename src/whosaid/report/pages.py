"""Where a page may be written."""

from whosaid.model.problems import UsageError


def check_name(option: str, name: str) -> None:
    """A slip such as `--html a.json b.json` must not write over a transcript."""
    if not name.lower().endswith((".html", ".htm")):
        raise UsageError(f'{option} takes a name that ends in .html, not "{name}"')
