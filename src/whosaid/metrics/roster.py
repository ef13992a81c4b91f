"""Whose words each label holds, and so who was merged, split, missed or invented."""

from collections.abc import Iterator

import numpy as np

from whosaid.metrics.attribution import attribute, misheard
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.cpwer import partners
from whosaid.metrics.metric import Roster
from whosaid.model.ragged import NOWHERE

CHANCE = 0.25
"""Up to this share of a stream's words may be traced by chance."""

Flows = dict[tuple[int, int], int]
"""Words by reference stream and hypothesis stream, the most first."""


def roster(comparison: Comparison) -> Roster:
    """Rows in the order of their sessions. They add up to each speaker's words and each label's."""
    found = list(_relations(comparison))
    ref, hyp, words = (np.array([row[at] for row in found], np.intp) for at in (0, 1, 3))
    order = comparison.session_of(ref, hyp).argsort(kind="stable")
    return Roster(ref[order], hyp[order], [found[at][2] for at in order.tolist()], words[order])


def _relations(comparison: Comparison) -> Iterator[tuple[int, int, str, int]]:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    said = reference.lengths.tolist()
    written = hypothesis.lengths.tolist()
    nobody, no_label = reference.unlabelled.tolist(), hypothesis.unlabelled.tolist()

    flows = _beyond_chance(_flows(comparison), said, written)
    sent, received = _totals(flows, said, written)
    owner: dict[int, int] = {}
    main: dict[int, int] = {}
    for speaker, label in flows:
        owner.setdefault(label, speaker)
        main.setdefault(speaker, label)
    own: dict[int, int] = {}
    for speaker, label in flows:
        if owner[label] == speaker and not no_label[label]:
            own.setdefault(speaker, label)

    for (speaker, label), words in sorted(flows.items(), key=lambda flow: flow[0][0]):
        if nobody[speaker] or no_label[label]:
            relation = "unlabelled"
        elif owner[label] == speaker:
            relation = "matched" if own[speaker] == label else "split"
        elif main[speaker] == label and (speaker not in own or 2 * words > sent[speaker]):
            relation = "stray" if nobody[owner[label]] else "merged"
        else:
            relation = "stray"
        yield speaker, label, relation, words

    for speaker, label in enumerate(partners(comparison).tolist()):
        if said[speaker] > sent[speaker]:
            known = speaker in main or nobody[speaker]
            yield speaker, NOWHERE, "untraced" if known else "missed", said[speaker] - sent[speaker]
        elif label != NOWHERE and not said[speaker] and not written[label]:
            owner[label] = speaker  # Both only laugh, say, and the normalizer leaves no word.
            yield speaker, label, "matched", 0
    for label, words in enumerate(written):
        if label not in owner and not no_label[label]:
            yield NOWHERE, label, "phantom", words
        elif words > received[label]:
            yield NOWHERE, label, "untraced", words - received[label]


def _flows(comparison: Comparison) -> Flows:
    """The words that can be traced: those heard right, and those misheard."""
    blame = comparison.once(attribute)
    ref, hyp = np.concatenate([blame.heard.both(), misheard(comparison)], axis=1)

    labels = len(comparison.hypothesis.speakers)
    cells = comparison.reference.word_speaker[ref] * labels
    cells, words = np.unique(cells + comparison.hypothesis.word_speaker[hyp], return_counts=True)
    speaker, label = np.divmod(cells, max(labels, 1))
    # cpWER's own pair wins a tie.
    order = np.lexsort((partners(comparison)[speaker] != label, -words))
    return {(s, h): n for s, h, n in np.stack([speaker, label, words], 1)[order].tolist()}


def _beyond_chance(flows: Flows, said: list[int], written: list[int]) -> Flows:
    """Leave out each stream of which little is traced, unless that is much of another stream."""
    sent, received = _totals(flows, said, written)
    speakers = {
        s for (s, h), n in flows.items() if sent[s] > CHANCE * said[s] or 2 * n > written[h]
    }
    labels = {
        h for (s, h), n in flows.items() if received[h] > CHANCE * written[h] or 2 * n > said[s]
    }
    return {(s, h): n for (s, h), n in flows.items() if s in speakers and h in labels}


def _totals(flows: Flows, said: list[int], written: list[int]) -> tuple[list[int], list[int]]:
    """The words traced from each reference stream, and to each hypothesis stream."""
    sent, received = [0] * len(said), [0] * len(written)
    for (speaker, label), words in flows.items():
        sent[speaker] += words
        received[label] += words
    return sent, received
