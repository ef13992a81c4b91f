"""Watching the terms of a system that varies: false alarms and misses, in simulated nights."""

import numpy as np
import pytest
from simulated import KEY, history

from whosaid.results.term_history import TermTables
from whosaid.results.verdict import Limits
from whosaid.results.watch import Watch

SESSIONS, WORDS = 20, 1000


class Tables(TermTables):
    def _read_categories(self, run_id):
        return {KEY: self.history.runs[run_id][KEY]["categories"]}

    def _read_sessions(self, run_id):
        return {KEY: self.history.runs[run_id][KEY]["terms"]}


def figures(errors, said):
    rate = errors / said if said else None
    return {"term_errors": int(errors), "ref_terms": int(said), "term_error_rate": rate}


def failures(rng, said, *, nights, flips=0.04, categories=5, last=0.0):
    """Which nights fail without the terms and with them.

    Each category is said so many times. Each night, `flips` of the terms and a quarter as many of
    the other words are wrong by chance, and on the last night so many more of the first category.
    """
    past = history(80 + rng.binomial(WORDS, flips / 4, (nights, SESSIONS)), [WORDS] * SESSIONS)
    sizes = rng.multinomial(said, [1 / SESSIONS] * SESSIONS, categories)
    always = rng.binomial(sizes, 0.02)

    def failed():
        watch = Watch(past, Limits(), None, None, Tables(past))
        for run in past.runs.values():
            watch.follow(run[KEY])
        passed = {score["run_id"] for score in watch.passed}
        return [id not in passed for id in past.runs]

    without = failed()
    for night, run in enumerate(past.runs.values(), 1):
        chance = np.full((categories, 1), flips)
        chance[0] += last * (night == nights)
        wrong, score = always + rng.binomial(sizes - always, chance), run[KEY]
        score |= figures(wrong.sum(), sizes.sum()) | {"categories": [], "terms": []}
        for at, id in enumerate(score["rows"]):
            score["rows"][id] |= figures(wrong[:, at].sum(), sizes[:, at].sum())
        for name, (errors, size) in enumerate(zip(wrong, sizes, strict=True)):
            named = {"category": str(name), "term": "x"}
            score["categories"].append(named | figures(errors.sum(), size.sum()))
            each = zip(score["rows"], errors, size, strict=True)
            score["terms"] += [named | {"session": id} | figures(*own) for id, *own in each]
    return without, failed()


@pytest.mark.parametrize("said", [8, 200])
def test_terms_add_few_false_alarms(said):
    rng = np.random.default_rng(said)
    without, watched = np.mean([failures(rng, said, nights=20) for _ in range(25)], axis=(0, 2))
    assert watched - without < 0.015


def test_a_category_that_goes_from_6_to_24_percent_is_caught():
    rng = np.random.default_rng(0)
    caught = [failures(rng, 200, nights=4, last=0.19)[1][-1] for _ in range(30)]
    assert np.mean(caught) > 0.85
