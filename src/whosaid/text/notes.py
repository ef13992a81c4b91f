"""What a typist notes down beside the speech, other than in square or angle brackets."""

import re

_SOUNDS = """laugh chuckl giggl cough sneez sniff sigh gasp groan yawn applau clap music inaudible
    unintelligible indistinct indiscernible crosstalk cross-talk overlap nois silen paus throat
    breath exhal inhal beep ring static whisper mumbl sob cry cries typing phonetic"""
_BESIDE = """all both everyone audience crowd background phone door long short brief loud loudly
    soft softly nervous nervously deep deeply heavy heavily clears clearing his her their speech
    speakers voices talking plays playing continues upbeat word words seconds sec s at and"""
_SOUND = rf"(?:{'|'.join(_SOUNDS.split())})(?:e|es|ed|ing|s|ter|se|ce|t|ping|bing)?"
_FILL = rf"(?:{'|'.join(_BESIDE.split())}|\d[\d:.]*+s?)"
# Words in brackets or stars are often speech, so a note must be made of these words alone.
_INSIDE = rf" ?(?:{_FILL}\W{{1,3}}){{0,3}}{_SOUND}(?:\W{{1,3}}(?:{_FILL}|{_SOUND})){{0,3}}[. ]?"
_NOTE = re.compile(
    rf"\({_INSIDE}\)|\*{_INSIDE}\*|\(\d\d?(?::\d\d){{1,2}}(?<=:\d\d:\d\d)\)"
    # Braces hold speech only as Switchboard's "{F uh }" and as NIST's "{ a / b }".
    r"|\{(?!(?-i:[A-F] ))[^{}/]{1,60}\}",
    re.IGNORECASE,
)
_PAGE = re.compile(
    r"P(?<!\b(?:on|to|at|in|of|is) P)(?<!\b[Ss]ee P)(?<!\wP)(?:age|AGE) \d+ (?:of|OF) \d+"
    r"(?![\w,.?%]| (?:is|has|shows|says|lists)\b)"
)


def removed(text: str) -> str:
    """
    >>> removed("so *laughs* {cough} (crosstalk 00:12) Page 1 of 2 I *do* (a bad cough)").split()
    ['so', 'I', '*do*', '(a', 'bad', 'cough)']
    """
    if "(" in text or "*" in text or "{" in text:
        text = _NOTE.sub(" ", text)
    return _PAGE.sub(" ", text) if "Page " in text or "PAGE " in text else text
