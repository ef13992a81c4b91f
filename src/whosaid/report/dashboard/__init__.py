"""One self-contained page about the latest run and its history, from the tables alone."""

import re

import jinja2

from whosaid import files
from whosaid.report import cautions, comparison, figures, gate, templates
from whosaid.report.dashboard import causes, doubts, standings, trends, worst_rows
from whosaid.results.comparison import compare
from whosaid.results.gate import Limits, Verdict, check
from whosaid.results.history import History
from whosaid.results.standings import standings as standings_of
from whosaid.results.trends import trends as trends_of


def write(results_url: str, output_url: str) -> None:
    """Write the page for a results folder. It appears whole or not at all."""
    files.write_bytes(output_url, render(History.read(results_url)).encode())


def render(history: History, verdict: Verdict | None = None) -> str:
    """`verdict` is the gate's on the latest run; without one, the gate's defaults are used."""
    verdict = verdict or check(history, Limits())
    run_id = verdict.run_id
    scores = list(history.runs[run_id].values())
    run = history.table("runs", run_id).to_pylist()[0] | {"run_at": scores[0]["run_at"]}
    compared = compare(history, runs=[run_id])
    problems = history.table("problems", run_id).to_pylist()
    counts = cautions.counted(problems)
    script = templates.source("dashboard/page.js")
    return _template().render(
        run=run,
        runs=len(history.runs),
        verdict=verdict,
        corpora=list(dict.fromkeys(row["corpus"] for row in scores)),
        signatures=list(dict.fromkeys(row["signature"] for row in scores)),
        systems=list(dict.fromkeys(row["system"] for row in scores)),
        boards=[standings.board(one, scores, counts) for one in standings_of(history, compared)],
        compared=compared,
        panels=trends.panels(history, trends_of(history), verdict),
        causes=causes.causes(history, run_id),
        breakdown=any(row["cp_attribution_errors"] is not None for row in scores),
        worst_rows=worst_rows.worst_rows(history, run),
        doubts=doubts.doubts(history, verdict, problems, counts),
        script=script,
        script_hash=templates.policy_hash(script),
    )


def _template() -> jinja2.Template:
    environment = templates.environment("dashboard")
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["sentence"] = lambda text: re.sub("^.", lambda c: c[0].upper(), text) + "."
    environment.globals |= {"figures": figures, "comparison": comparison, "gate": gate}
    return environment.get_template("page.html")
