import pytest
from runners.harness import write_job

from whosaid.model.problems import UsageError
from whosaid.pipelines import clusters, runners
from whosaid.results.run import Run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-- --runer=Dask", 'unknown Beam option "--runer"; did you mean "--runner"?'),
        ("-- --temp-location x", 'did you mean "--temp_location"?'),
        ("-- --frobnicate", 'unknown Beam option "--frobnicate"'),
        ("-- DataflowRunner", 'unknown Beam option "DataflowRunner"'),
        ("-- --runner=DataflwRunner", 'did you mean "DataflowRunner"?'),
        ("-- --runner", 'unknown runner ""'),
        ("-- --num_workers=many", "--num_workers: invalid int value: 'many'"),
        ("-- --direct_running_mode=fast", "invalid choice: 'fast'"),
        ("-- --run-id night", "--run-id is whosaid's option, not Beam's: put it before --"),
        ("-- --runner=PortableRunner --job_endpont=x", 'did you mean "--job_endpoint"?'),
        ("-- --runner=PortableRunner --job_endpoint=localhost:1", "reference: is on this machine"),
        ("--workers 2 -- --direct_num_workers=2", "--workers is only for the default runner"),
    ],
)
def test_a_mistake_in_beams_options_is_one_line(tmp_path, cli, arguments, message):
    outcome = cli("run", write_job(tmp_path), *arguments.split())
    assert outcome.status == 2
    (line,) = outcome.err.splitlines()
    assert message in line
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    "name", ["direct", "SwitchingDirectRunner", "apache_beam.runners.DirectRunner", "fnapirunner"]
)
def test_every_name_of_the_direct_runner_means_the_one_that_downloads_nothing(name):
    runner = runners.choose(["--runner", name])
    assert runner.in_process
    assert runner.options().get_all_options()["runner"] == "FnApiRunner"


@pytest.mark.parametrize(
    ("flags", "remote"),
    [
        ("--runner=PortableRunner --environment_type=LOOPBACK", False),
        ("--runner=PortableRunner --environment_type=DOCKER", True),
        ("--runner=FlinkRunner --parallelism 4", True),
        ("--runner=DaskRunner", False),
        ("--runner=DaskRunner --dask_client_address=tcp://127.0.0.1:8786", False),
        ("--runner=DaskRunner --dask_client_address=tcp://localhost.example:8786", True),
    ],
)
def test_a_runner_is_remote_unless_its_workers_are_on_this_machine(flags, remote):
    if "Dask" in flags:
        pytest.importorskip("distributed")
    runner = runners.choose(flags.split())
    assert (runner.remote, runner.in_process) == (remote, False)


@pytest.mark.parametrize(
    ("flags", "staged"),
    [
        ("", True),
        ("--environment_type=EXTERNAL --environment_config=localhost:50000", True),
        ("--environment_config=example/whosaid", False),
        ("--environment_type=DOCKER --environment_option=docker_container_image=example/w", False),
    ],
)
def test_a_job_server_gets_a_wheel_unless_its_workers_have_an_image(flags, staged):
    runner = runners.choose(["--runner=PortableRunner", *flags.split()])
    with clusters.options(runner, Run.start(), [], 1) as options:
        assert bool(options.get_all_options()["extra_packages"]) == staged


def test_a_file_url_stands_for_a_shared_disk_except_on_dataflow():
    runners.Runner(runners.DASK, remote=True).refuse_local(["file:///shared/a", "s3://b/a"])
    with pytest.raises(UsageError, match="is on this machine"):
        runners.Runner(runners.DATAFLOW, remote=True).refuse_local(["file:///shared/a"])


@pytest.mark.parametrize("name", [runners.DASK, runners.DATAFLOW])
def test_a_runner_that_is_not_installed_gives_the_install_command(monkeypatch, name):
    monkeypatch.setattr(runners, "find_spec", lambda _: None)
    with pytest.raises(UsageError, match=f"{name} needs more packages: pip install"):
        runners.choose([f"--runner={name}"])
