import pytest

from whosaid import __version__
from whosaid.pipelines.cli import COMMANDS


@pytest.mark.parametrize(("arguments", "status"), [([], 2), (["--help"], 0), (["-h", "score"], 0)])
def test_the_help_lists_every_command(cli, arguments, status):
    done = cli(*arguments)
    assert (done.status, done.err) == (status, "")
    assert set(COMMANDS) <= {line.split()[0] for line in done.out.splitlines() if line}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_of_its_own(cli, command):
    done = cli(command, "--help")
    assert done.status == 0
    assert done.out.startswith(f"usage: whosaid {command} [-h]")
    assert "positional arguments" in done.out


def test_the_version_is_printed(cli):
    assert cli("--version") == (0, f"whosaid {__version__}\n", "")


@pytest.mark.parametrize("arguments", [["--"], ["-"], ["--vers"], ["--json", "score"]])
def test_an_option_in_place_of_a_command_gets_one_line(cli, arguments):
    done = cli(*arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
