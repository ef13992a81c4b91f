"""What `whosaid check` prints: the reasons first, then the figures."""

from collections.abc import Iterator

from whosaid.model.problems import some
from whosaid.report.figures import by_cause, change, count, figure, run_name, title
from whosaid.report.own_slices import rose_most
from whosaid.report.table import Table
from whosaid.results.accepting import Accepted
from whosaid.results.verdict import Measure, Verdict


def failures(verdict: Verdict) -> list[str]:
    """Why the run fails. The dashboard shows these same lines."""
    worse = [_regression(one, verdict) for one in verdict.measures if not one.passed]
    return [*worse, *_lines(verdict, "failure")]


def advice(verdict: Verdict) -> list[str]:
    if not (systems := dict.fromkeys(system for _, system in verdict.acceptable)):
        return []
    command = f"whosaid accept RESULTS SYSTEM --run {verdict.run_id}"
    return [f"If a change is meant, accept it for {some(systems)}: {command}"]


def accepted_table(accepted: Accepted) -> Table:
    heading = f"Accepted as of the run {accepted.verdict.run_id}"
    rows = [list(key) for key in accepted.keys]
    ended = [f"No longer fails: {line}" for line in failures(accepted.verdict)]
    none = "This ends no failure under the default limits, but their history starts again"
    return Table(heading, ["corpus", "system"], rows, ended or [none])


def tables(verdict: Verdict) -> list[Table]:
    outcome = "PASSED" if verdict.passed else "FAILED"
    heading = f"{outcome}: the run {verdict.run_id} of {verdict.run_at:%Y-%m-%d %H:%M} UTC"
    found = [Table(heading, [], [], failures(verdict) + advice(verdict))]
    if verdict.measures:
        header = [
            "corpus",
            "system",
            "metric",
            "now",
            "baseline",
            "change",
            "limit",
            "baseline run",
            "",
        ]
        rows = [_row(measure) for measure in verdict.measures]
        found.append(Table("Figures", header, rows, [*_narrowed(verdict), *_widened(verdict)]))
    if notes := list(_lines(verdict, "note")):
        found.append(Table("Notes", [], [], notes))
    return found


def _widened(verdict: Verdict) -> list[str]:
    """Why a rise that passed had more room than the usual limit."""
    names = [
        one.system for one in verdict.measures if one.passed and one.spread and one.increase > 0
    ]
    note = (
        f"{some(dict.fromkeys(names))}: the output differs between runs, so the limits allow for "
        "chance; to judge a change that you made, use compare or fixed limits"
    )
    return [note] if names else []


def _narrowed(verdict: Verdict) -> Iterator[str]:
    """Where "now" is not the run's own figure, since it covers fewer sessions."""
    systems: dict[tuple[str, int, int], dict[str, None]] = {}
    for one in verdict.measures:
        if one.sessions < one.all_sessions:
            systems.setdefault((one.corpus, one.sessions, one.all_sessions), {})[one.system] = None
    for (corpus, shared, every), names in systems.items():
        yield (
            f"{some(names)} on {corpus}: now and the baseline cover only the {shared:,} of "
            f"{every:,} sessions that both have unchanged"
        )


def _row(measure: Measure) -> list[str]:
    return [
        measure.corpus,
        measure.system,
        _title(measure),
        figure(measure.metric, measure.rate),
        figure(measure.metric, measure.baseline),
        change(measure.metric, measure.increase),
        change(measure.metric, measure.limit),
        _baseline(measure),
        "ok" if measure.passed else "WORSE",
    ]


def _title(measure: Measure) -> str:
    return title(measure.metric) + f" of {measure.category}" * (measure.category is not None)


def _baseline(measure: Measure) -> str:
    several = f"mean of {measure.baseline_runs} up to " * (measure.baseline_runs > 1)
    return several + measure.baseline_run


def _regression(measure: Measure, verdict: Verdict) -> str:
    good, bad = (
        run_name(id, verdict.tags[id])
        for id in (measure.last_passed_run, measure.first_failed_run or verdict.run_id)
    )
    metric = measure.metric
    blame = ", ".join(
        f"{one.session} ({figure(metric, one.before)} to {figure(metric, one.after)})"
        for one in measure.blame
    )
    terms = ", ".join(
        f"{one.term} (was {round(one.before, 1):g}, now {one.after} of {one.said})"
        for one in measure.terms
    )
    causes = by_cause(metric, measure.causes)
    noise = f", for a spread of {change(metric, measure.spread)[1:]}" if measure.spread else ""
    return (
        f"{measure.system} on {measure.corpus}: {_title(measure)} rose from "
        f"{figure(metric, measure.baseline)} to {figure(metric, measure.rate)} over "
        f"{count(measure.sessions, 'session')} ({change(metric, measure.increase)}; the limit is "
        f"{change(metric, measure.limit)}{noise}). {causes and f'By cause: {causes}. '}"
        f"{terms and f'Missed more often: {terms}. '}"
        f"{rose_most(measure.slices, metric)}"
        f"Most to blame: {blame}. It last passed in the run {good} and first failed in {bad}"
    )


def _lines(verdict: Verdict, severity: str) -> Iterator[str]:
    """One line for each cause: new settings would otherwise say the same of every score."""
    places: dict[str, dict[str, list[str]]] = {}
    for finding in verdict.findings:
        if finding.severity == severity:
            corpora = places.setdefault(finding.cause, {})
            if finding.corpus and finding.system:
                corpora.setdefault(finding.corpus, []).append(finding.system)
    for cause, corpora in places.items():
        place = "; ".join(f"{', '.join(names)} on {corpus}" for corpus, names in corpora.items())
        yield f"{place}: {cause}" if place else cause
