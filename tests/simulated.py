"""Histories of invented counts, held in memory, so that thousands of nights can be judged."""

from datetime import UTC, datetime, timedelta

import numpy as np

from whosaid.results.history import History
from whosaid.results.verdict import Limits
from whosaid.results.watch import Watch

KEY = "calls", "a"


class Simulated(History):
    def sessions(self, run_id, metrics):
        return {KEY: self.runs[run_id][KEY]["rows"]}


def counts(errors, words, sessions):
    return {
        "cp_errors": errors,
        "ref_words": words,
        "cpwer": errors / words,
        "sessions": sessions,
        "speaker_count_difference": 0,
        "speaker_count_error": 0,
    }


def history(errors, words):
    """`errors` has a row for each night. A night with more sessions has added some."""
    runs = {}
    for night, wrong in enumerate(errors):
        wrong = np.asarray(wrong).tolist()
        rows = {
            f"s{n}": counts(own, words[n], 1) | {"missing": False, "session_digest": "d"}
            for n, own in enumerate(wrong)
        }
        score = counts(sum(wrong), sum(words[: len(wrong)]), len(wrong)) | {
            "run_id": f"n{night}",
            "run_at": datetime(2027, 1, 1, tzinfo=UTC) + timedelta(night),
            "corpus": KEY[0],
            "system": KEY[1],
            "status": "ok",
            "headline": "cpwer",
            "signature": "rules:1",
            "reference_digest": str(len(wrong)),
            "hypothesis_digest": str(wrong),
            "missing_sessions": 0,
            "rows": rows,
        }
        runs[score["run_id"]] = {KEY: score}
    return Simulated("", runs)


def failed(errors, words):
    """For each night, whether the gate fails it."""
    past = history(errors, words)
    watch = Watch(past, Limits(), None, None)
    for run in past.runs.values():
        watch.follow(run[KEY])
    passed = {score["run_id"] for score in watch.passed}
    return np.array([id not in passed for id in past.runs])
