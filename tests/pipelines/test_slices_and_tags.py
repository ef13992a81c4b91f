"""The user's slices and a system's tags, through the job file, the commands and the page."""

import json

import apache_beam as beam
import pytest
from histories import Nights, segments
from runners.harness import tables
from transcripts import write

import whosaid
from whosaid import transforms
from whosaid.pipelines import job as jobs
from whosaid.results.run import Run

HOSTILE = "<img src=x>\x1b[31m"
SYSTEMS = """
[systems]
alpha = { path = "alpha/{corpus}.json", tags = { model = "v2", price = 0.4, streaming = true } }
bravo = { path = "bravo/{corpus}.json", tags.model = "<b>x", talks = { tags.model = "big" } }
"""


def job_in(folder, table, top='metadata = "about/m.csv"', talks=""):
    """Two corpora, which share the id s0. One error is 1% of a session."""
    for corpus, ids in (("calls", ("s0", "s1", "s2")), ("talks", ("s0", "t1"))):
        for side, step in (("reference", 0), ("alpha", 1), ("bravo", 2)):
            rows = segments({id: step * at for at, id in enumerate(ids, 1)})
            write(folder / side / f"{corpus}.json", [one | {"room": corpus[0]} for one in rows])
    write(folder / "about" / "m.csv", table)
    corpora = "".join(
        f'[corpora.{c}]\nreference = "reference/{c}.json"\n' for c in ("calls", "talks")
    )
    return write(folder / "job.toml", f'normalizer = "none"\n{top}\n{corpora}{talks}\n{SYSTEMS}')


def run(cli, job, *options):
    done = cli("run", job, "--run-id", "night", *options)
    return done, tables(job.parent / "results", "night")


def errors(stored, system="alpha"):
    own = (one for one in stored["slices"] if one["source"] and one["system"] == system)
    return {(one["corpus"], one["slicing"], one["slice"]): one["cp_errors"] for one in own}


@pytest.mark.parametrize("options", [(), ("--workers", 2)])
def test_corpora_share_a_table_and_only_rows_that_none_has_are_reported(tmp_path, cli, options):
    table = "corpus,session,sector\ncalls,s0,a\ncalls,s1,a\ncalls,s2,b\n"
    table += "talks,s0,c\ntalks,t1,b\ntalks,t9,b\n"
    done, stored = run(cli, job_in(tmp_path, table, talks='slice_by = ["room"]'), *options)
    assert errors(stored) == {
        ("calls", "sector", "a"): 3,
        ("calls", "sector", "b"): 3,
        ("talks", "sector", "b"): 2,
        ("talks", "sector", "c"): 1,
        ("talks", "room", "t"): 3,
    }
    assert {(one["kind"], one["line"]) for one in stored["problems"]} == {("unmatched_row", 7)}
    assert done.out.index("calls: 3 sessions") < done.out.index("calls: cpWER by slice")
    assert ["sector", "b", "100", "3.00%", "6.00%"] in map(str.split, done.out.splitlines())


def test_a_shared_table_may_lack_one_corpus_but_not_all(tmp_path, cli):
    done, stored = run(cli, job_in(tmp_path / "one", "session,sector\nt1,a\n"))
    assert (done.status, {key[0] for key in errors(stored)}) == (0, {"talks"})
    assert "m.csv: no row matches" in done.err
    done, stored = run(cli, job_in(tmp_path / "none", "session,sector\nx1,a\n"))
    assert (done.status, {one["status"] for one in stored["corpora"]}) == (1, {"failed"})
    assert f"error: {tmp_path}/none/about/m.csv: no row matches" in done.err


def test_workers_need_not_reach_the_table(tmp_path):
    path = job_in(tmp_path, "session,sector\ns1,a\n", talks='metadata = ""')
    job = jobs.load(str(path), Run.start())
    (tmp_path / "about" / "m.csv").unlink()
    with beam.Pipeline(runner="FnApiRunner") as pipeline:
        totals = (
            pipeline | transforms.ListInputs(job.corpora) | transforms.ScoreCorpora(job.settings)
        )
        _ = totals | transforms.WriteResults(job.output, Run.start("night"), job.settings)
    found = errors(tables(job.output, "night"))
    assert found == {("calls", "sector", "a"): 2, ("calls", "sector", "unknown"): 4}


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ('metadata = "absent.csv"', "absent.csv: "),
        ("metadata = 3", "metadata must be text in quotes"),
        ("slice_by = 3", "slice_by must be a list of fields"),
        ('[systems.c]\npath = "x"\ntags = "v2"', "in [systems.c]: tags must be a table"),
        ('[systems.c]\npath = "x"\ntags.size = [1]', "in [systems.c]: the tag size must be text"),
        ('[systems.c]\npath = "x"\ntags.price = nan', "the tag price must be text, a finite"),
    ],
)
def test_a_mistake_in_the_job_is_one_line_before_any_work(tmp_path, cli, top, message):
    done = cli("run", job_in(tmp_path, "", top))
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err


def test_tags_and_slices_stand_beside_the_scores_as_text(tmp_path, cli):
    job = job_in(tmp_path, f"session,{HOSTILE}\ns0,<script>1\ns1,b\ns2,b\nt1,b\n")
    done, stored = run(cli, job, "--tag", "note=first")
    assert [json.loads(one["tags"]) for one in stored["corpora"]] == [
        {"model": "v2", "price": 0.4, "streaming": True},
        {"model": "<b>x"},
        {"model": "v2", "price": 0.4, "streaming": True},
        {"model": "big"},
    ]
    assert stored["runs"][0]["tags"] == '{"note": "first"}'
    compared = cli("compare", tmp_path / "results")
    for text in (done.out, compared.out):
        lines = list(map(str.split, text.splitlines()))
        assert any({"alpha", "2.00%", "v2", "0.4", "true"} <= {*line} for line in lines)
        assert any(line[-4:] == ["b", "200", "2.50%", "5.00%"] for line in lines)
        assert "\x1b" not in text
    overall = cli("compare", tmp_path / "results", "--json").json["rankings"][-1]
    assert [one["tags"].get("model") for one in overall["systems"]] == ["v2", None]

    assert cli("report", tmp_path / "results", "--output", tmp_path / "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    for shown in ("model=v2, price=0.4, streaming=true", "model=&lt;b&gt;x", "&lt;script&gt;1"):
        assert shown in page
    assert "<img" not in page
    assert "--metadata" not in page


def test_the_library_takes_tags_by_system():
    systems = {"a": {"1": "did it"}, "b": {"1": "did"}}
    tags = {"a": {"price": 0.4, "system": "https://me:hush@host/v2"}}
    results = whosaid.evaluate({"A": "did it"}, systems, tags=tags)
    stored = [json.loads(one["tags"]) for one in results.rows("corpora")]
    assert stored == [{"price": 0.4, "system": "https://host/v2"}, {}]
    assert "system (tag)" in repr(results)
    with pytest.raises(whosaid.WhosaidError, match='in tags: unknown system "price"'):
        whosaid.evaluate({"A": "did it"}, systems, tags={"price": 0.4})


@pytest.mark.parametrize("command", ["score", "show"])
def test_many_values_and_many_columns_do_not_flood_the_terminal(tmp_path, cli, command):
    sides = [write(tmp_path / f"{n}.json", segments([n] * 40)) for n in (0, 1)]
    rows = [["session", *(f"column{n}" for n in range(20))]]
    rows += [[f"s{n}", *[f"value{n}" * 20] * 20] for n in range(40)]
    table = write(tmp_path / "m.csv", "\n".join(map(",".join, rows)))
    plain, sliced = (
        cli(command, *sides, *more).out.splitlines() for more in ([], ["--metadata", table])
    )
    assert 0 < len(sliced) - len(plain) <= 40
    assert max(len(line) for line in sliced if line not in plain) <= 100
    assert "35 smaller by column0" in "".join(sliced)


def test_check_names_the_slice_that_got_worse(tmp_path, cli):
    table = write(
        tmp_path / "m.csv", "session,line,day\ns0,voip,mon\ns1,voip,tue\ns2,desk,mon\ns3,desk,tue\n"
    )
    nights = Nights(tmp_path).add({"a": [2, 2, 2, 2]})
    assert cli("check", nights.add({"a": [2, 2, 2, 2]}, metadata=table).url).status == 0
    done = cli("check", nights.add({"a": [12, 12, 2, 2]}, metadata=table).url)
    assert "It rose most where line is voip (2.00% to 12.00%). " in done.out
    even = cli("check", nights.add({"a": [9, 9, 9, 9]}, metadata=table).url)
    assert (even.status, "rose most" in even.out) == (1, False)
