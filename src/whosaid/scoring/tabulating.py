"""Lay the totals and their details out as the tables' rows, one batch in memory at a time."""

import hashlib
import json
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from whosaid.metrics import slices
from whosaid.model.problems import Problem, redact, storable
from whosaid.results.pooling import rounded, with_rates
from whosaid.results.schema import Block, Columns, Row
from whosaid.scoring.aggregating import Details, StagedDetails, Totals
from whosaid.scoring.matching import Remark
from whosaid.scoring.plan import Side
from whosaid.scoring.term_totals import TermTotals
from whosaid.settings import Settings


def blocks(totals: Iterable[Totals], settings: Settings) -> Iterator[Block]:
    """The rows of whole corpora, by corpus, system and session, from the totals of every side."""
    ordered = sorted(totals, key=lambda one: (one.side.corpus, one.side.number))
    if any(one.side.shared_metadata for one in ordered):
        from whosaid.scoring.slicing import rows

        ordered = rows.settle(ordered)
    for _, (reference, *systems) in groupby(ordered, lambda one: one.side.corpus):
        yield from _corpus(reference, systems, reference.side.settings or settings)


def _corpus(reference: Totals, systems: Sequence[Totals], settings: Settings) -> Iterator[Block]:
    signature = settings.signature_with(reference.chosen)
    shared: Row = {"corpus": reference.side.corpus, "signature": signature}
    reference_digest = yield from _details(reference, None)
    of_reference = dict(reference.details)
    for own in systems:
        key = shared | {"system": own.side.system}
        about = {
            "reference_path": _safe(reference.side.location),
            "hypothesis_path": _safe(own.side.location),
            "input_options": json.dumps({k: _safe(v) for k, v in own.side.input_options.items()}),
            "protocol": settings.protocol,
            "settings": json.dumps(settings.as_dict()),
            "tags": json.dumps(own.side.tags),
        }
        if reference.failed or own.failed or own.counts is None:
            yield from _details(own, None)
            yield Block("corpora", key | about | {"status": "failed"})
            continue
        key["reference_digest"] = reference_digest
        digest = yield from _details(own, key, of_reference)
        counts = rounded(own.counts)
        cut: Iterable[Row] = _slices(own, counts)
        if own.own_slices:
            from whosaid.scoring.slicing import rows

            cut = rows.rows(own, list(cut))
        yield from (Block("slices", key | row) for row in cut)
        about |= {"status": "ok", "headline": own.headline, "hypothesis_digest": digest}
        yield Block("corpora", key | about | with_rates(counts) | own.session_means)


def _details(
    totals: Totals, key: Row | None, reference: Mapping[int, Details | StagedDetails] = {}
) -> Generator[Block, None, str]:
    """A side's problems and, given their key, its other detail rows. It returns the digest."""
    digest, problems, terms = hashlib.sha256(), set[Remark](), TermTotals()
    for number, held in sorted(totals.details, key=lambda numbered: numbered[0]):
        details = held.load()
        problems.update(details.problems)
        # Stored results rely on this digest: do not change it.
        for id, session_digest in zip(details.sessions, details.digests, strict=False):
            digest.update(id.encode() + b"\0" + session_digest)
        if key is not None:
            for table, columns in details.tables.items():
                if table == "sessions":  # All sides of a corpus are cut into the same batches.
                    digests = [one[:8].hex() for one in reference[number].load().digests]
                    columns = columns | {"session_digest": digests}
                elif table == "session_terms":
                    terms.add(columns)
                yield Block(table, key, columns)
    if key is not None and totals.counts:
        yield from terms.blocks(key, has_speakers="terms_wrong_speaker" in totals.counts)
    if problems:
        yield _problems(totals.side, problems)
    return digest.hexdigest()[:16]


def _problems(side: Side, found: Iterable[Remark]) -> Block:
    # Sorted, so that no runner's order shows.
    stored = [(session, problem.as_stored()) for session, problem in found]
    ordered = sorted(stored, key=lambda item: [str(x or "") for x in (item[0], *item[1])])
    columns: Columns = {"session": [session for session, _ in ordered]}
    for at, name in enumerate(Problem._fields):
        columns[name] = [problem[at] for _, problem in ordered]
    return Block("problems", {"corpus": side.corpus, "system": side.system}, columns)


def _slices(totals: Totals, counts: Row) -> list[Row]:
    """What a slicing could not cut goes into "unknown", so that each one adds up to the corpus."""
    found = {key: dict(own) for key, own in totals.slices.items()}
    for slicing in {slicing for slicing, _ in found}:
        cut = [own for (name, _), own in found.items() if name == slicing]
        rest = {name: counts[name] - sum(own[name] for own in cut) for name in slices.COUNTS}
        if any(left > 0 for left in rest.values()):
            unknown = found.get((slicing, slices.UNKNOWN), {})
            found[slicing, slices.UNKNOWN] = {k: unknown.get(k, 0) + n for k, n in rest.items()}
    return [
        {"slicing": slicing, "slice": name} | with_rates(own)
        for (slicing, name), own in sorted(found.items())
    ]


def _safe(text: str) -> str:
    return storable(redact(text))
