"""Normalizing many texts at once, where most tokens are rewritten whatever stands beside them."""

from collections.abc import Callable

Alone = Callable[[str], str | None]
"""What a token becomes; None if that may depend on its neighbours, or they on it."""

FEW_TEXTS = 200
"""So few are quicker one by one."""

_ALONE: dict[Callable[[str], str], Alone] = {}


def declare(normalize: Callable[[str], str], alone: Alone) -> None:
    """Say that on a text of tokens that all stand alone, `normalize` joins what `alone` gives."""
    _ALONE[normalize] = alone


def each(normalize: Callable[[str], str], texts: list[str]) -> list[str]:
    """Each text normalized. An empty one stays empty."""
    alone = _ALONE.get(normalize) if len(texts) > FEW_TEXTS else None
    if alone is None:
        return [text and normalize(text) for text in texts]
    import numpy as np  # Only here, so that a normalizer alone loads quickly.

    from whosaid.model.vocabulary import encode

    encoded = encode(texts)
    forms = [
        "\0" if form is None else form and f"{form} " for form in map(alone, encoded.vocabulary)
    ]
    ids = np.insert(encoded.ids, encoded.bounds[1:], len(forms))  # A line ends each text.
    lines = "".join(np.array([*forms, "\n"], object)[ids].tolist()).split("\n")
    return [
        normalize(text) if "\0" in line else line[:-1]
        for text, line in zip(texts, lines, strict=False)
    ]
