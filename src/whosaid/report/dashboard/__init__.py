"""One self-contained page about the latest run and its history, from the tables alone."""

import json
import re

import jinja2

from whosaid import files
from whosaid.report import comparison, figures, templates
from whosaid.report.dashboard import causes, doubts, standings, trends, worst_rows
from whosaid.results.comparison import compare
from whosaid.results.history import History


def write(results_url: str, output_url: str) -> None:
    """Write the page for a results folder. It appears whole or not at all."""
    files.write_bytes(output_url, render(History.read(results_url)).encode())


def render(history: History) -> str:
    run_id = history.find("latest")
    scores = list(history.runs[run_id].values())
    run = history.table("runs", run_id).to_pylist()[0] | {"run_at": scores[0]["run_at"]}
    compared = compare(history, runs=[run_id])
    script = templates.source("dashboard/page.js")
    return _template().render(
        run=run,
        runs=len(history.runs),
        tags=json.loads(run["tags"] or "{}"),
        corpora=list(dict.fromkeys(row["corpus"] for row in scores)),
        signatures=list(dict.fromkeys(row["signature"] for row in scores)),
        systems=list(dict.fromkeys(row["system"] for row in scores)),
        boards=standings.boards(history, compared),
        compared=compared,
        trends=trends.trends(history, run_id),
        causes=causes.causes(history, run_id),
        breakdown=any(row["cp_attribution_errors"] is not None for row in scores),
        worst_rows=worst_rows.worst_rows(history, run),
        doubts=doubts.doubts(history, run_id),
        script=script,
        script_hash=templates.policy_hash(script),
    )


def _template() -> jinja2.Template:
    environment = templates.environment("dashboard")
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["sentence"] = lambda text: re.sub("^.", lambda c: c[0].upper(), text) + "."
    environment.globals |= {"figures": figures, "comparison": comparison}
    return environment.get_template("page.html")
