"""SA-WER: each speaker's words against those under the same name, with no pairing to choose."""

from collections.abc import Container, Iterator

import numpy as np

from whosaid.metrics import cpwer
from whosaid.metrics.comparison import Comparison, as_strings
from whosaid.metrics.metric import ByStream, Metric, Tally
from whosaid.metrics.pairing import distance
from whosaid.model.names import is_real, name_of
from whosaid.model.ragged import NOWHERE, Ints, bounds_of, sums


def count(comparison: Comparison) -> Tally:
    hypothesis, streams = comparison.hypothesis, len(comparison.reference.speakers)
    namesake = comparison.once(_namesakes)
    # "Doctor" and "doctor" in one hypothesis are one name, so their words are one stream.
    owner = namesake[hypothesis.word_speaker]
    order = owner.argsort(kind="stable")[np.count_nonzero(owner == NOWHERE) :]
    sizes = np.bincount(owner[order], minlength=streams)
    written = as_strings(comparison.hyp_words[order], bounds_of(sizes))
    errors = np.fromiter(map(distance, comparison.ref_streams, written), np.intp, streams)
    partners, named = np.full(streams, NOWHERE), (namesake != NOWHERE).nonzero()[0]
    partners[namesake[named]] = named
    extra = hypothesis.lengths * (namesake == NOWHERE)
    return Tally(by_stream={"sa_errors": ByStream(errors, extra)}, partners=partners)


def crossed(comparison: Comparison, borrowed: Container[str]) -> Iterator[tuple[int, str, str]]:
    """For each session in which cpWER gains by it, a speaker and the other name paired with them.

    That name is another speaker's in the session, or else is `borrowed` from another session.
    """
    reference, hypothesis = comparison.reference, comparison.hypothesis
    found: dict[int, tuple[str, str]] = {}
    sessions, partners = reference.stream_session.tolist(), cpwer.partners(comparison).tolist()
    for stream, (speaker, at) in enumerate(zip(reference.speakers, partners, strict=True)):
        label = None if at == NOWHERE else hypothesis.speakers[at]
        if speaker and label and speaker != label:
            ours, theirs = (
                name_of(n, comparison.sessions[sessions[stream]]) for n in (speaker, label)
            )
            differ = ours != theirs and is_real(ours) and is_real(theirs)
            if differ and (theirs in borrowed or comparison.once(_namesakes)[at] != NOWHERE):
                found.setdefault(sessions[stream], (speaker, label))
    if found:  # Among pairings that are equally good, cpWER's pays no heed to names.
        of_ref, of_hyp = comparison.once(count).by_stream["sa_errors"]
        errors = sums(of_ref, reference.session_streams) + sums(of_hyp, hypothesis.session_streams)
        gains = errors > comparison.once(cpwer.align).pairing.errors
        yield from ((at, *names) for at, names in found.items() if gains[at])


def _namesakes(comparison: Comparison) -> Ints:
    """For each hypothesis stream, the reference stream of its name, or `NOWHERE`."""
    reference, hypothesis, ids = comparison.reference, comparison.hypothesis, comparison.sessions
    said = list(zip(reference.stream_session.tolist(), reference.speakers, strict=True))
    exact = {key: stream for stream, key in enumerate(said)}
    folded: dict[tuple[int, str], int] = {}
    for stream, (at, speaker) in enumerate(said):
        key = at, name_of(speaker, ids[at])
        # Two people whom the reference tells apart by case alone need their exact labels.
        folded[key] = NOWHERE if key in folded else stream
    written = zip(hypothesis.stream_session.tolist(), hypothesis.speakers, strict=True)
    found = [
        exact.get((at, label), folded.get((at, name_of(label, ids[at])), NOWHERE))
        for at, label in written
    ]
    return np.array(found, np.intp)


METRIC = Metric(
    "SA-WER",
    count,
    rate=("sa_errors", "ref_words"),
    speaker_counts=("sa_errors",),
    needs_speakers=True,
)
