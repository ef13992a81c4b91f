"""The flags that choose what a command prints. `--format` is the input's format."""

import argparse

_FORMS = {"json": "JSON", "csv": "CSV", "markdown": "Markdown"}


def add_output_arguments(
    parser: argparse.ArgumentParser, *forms: str, of: str = "the rankings"
) -> argparse._MutuallyExclusiveGroup:
    either = parser.add_mutually_exclusive_group()
    for form in forms:
        either.add_argument(f"--{form}", action="store_true", help=f"print {of} as {_FORMS[form]}")
    return either
