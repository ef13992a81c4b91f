"""The flags that choose what a command prints. `--format` is the input's format."""

import argparse

_FORMS = {"json": "JSON", "csv": "CSV, for a spreadsheet", "markdown": "Markdown"}


def add_output_arguments(parser: argparse.ArgumentParser, *forms: str) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    for form in forms:
        either(f"--{form}", action="store_true", help=f"print {_FORMS[form]}")
