import pytest

from whosaid.model.problems import UsageError
from whosaid.results.pooling import means
from whosaid.settings import Settings


def test_every_setting_that_can_change_a_figure_changes_the_signature():
    changes = [
        {},
        {"normalizer": "basic"},
        {"replacements": {"a": "b"}},
        {"replacements": {"a": "c"}},
        {"unit": "char"},
        {"tcp_collar": 2},
        {"der_collar": 0.25},
        {"skip_overlap": True},
        {"max_gap": 0.25},
        {"bridge_only_silence": True},
    ]
    assert len({Settings.of(**change).signature for change in changes}) == len(changes)


def test_metrics_and_the_way_of_writing_a_value_leave_the_signature_alone():
    assert Settings.of(metrics="der", tcp_collar="5.0").signature == Settings.of().signature
    assert Settings.of(protocol="chime8").signature == Settings.of(normalizer="CHiME8").signature


@pytest.mark.parametrize(
    ("given", "times", "metrics"),
    [
        ({}, True, ("cpwer", "wer")),
        ({"protocol": "chime6"}, True, ("cpwer", "der", "jer")),
        ({"protocol": "chime6"}, False, ("cpwer",)),
        ({"protocol": "chime7"}, True, ("dawer", "cpwer", "der", "jer")),
        ({"protocol": "chime8", "metrics": "cpwer,tcpwer"}, True, ("tcpwer", "cpwer")),
        ({"metrics": "breakdown"}, True, ("cpwer", "breakdown")),
        ({"metrics": ["der", "cpwer"]}, True, ("der", "cpwer")),
    ],
)
def test_the_headline_metric_comes_first(given, times, metrics):
    assert Settings.of(**given).metrics_for(words=True, times=times) == metrics


@pytest.mark.parametrize(
    "given",
    [
        {"tcp_collar": -1},
        {"der_collar": "nan"},
        {"max_gap": True},
        {"skip_overlap": "no"},
        {"metrics": []},
        {"unit": 3},
    ],
)
def test_a_bad_value_names_its_setting(given):
    with pytest.raises(UsageError, match=next(iter(given))):
        Settings.of(**given)


def test_the_mean_across_corpora_is_plain_and_needs_every_corpus():
    rows = [
        {"corpus": corpus, "system": system, "headline": "dawer", "dawer": rate}
        for corpus, system, rate in [
            ("CHiME-6", "a", 0.5),
            ("dipco-dev", "a", 0.25),
            ("dipco-dev", "b", 0.1),
        ]
    ]
    assert [(m.system, m.rate, m.partial) for m in means(rows, "chime7")] == [
        ("a", 0.375, True),
        ("b", None, True),
    ]
    rows.append(rows[0] | {"corpus": "mixer6"})
    assert not means(rows, "chime7")[0].partial
