"""What a typist notes down beside the speech, where the brackets alone do not tell."""

import re
from functools import cache

from whosaid.model.brackets import BRACKETED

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
_STILL_A_NOTE = re.compile(rf"(?i:{_INSIDE})|(?!OK)[A-Z][A-Z_\d]++|[\W\d]*+")
_PAGE = re.compile(
    r"P(?<!\b(?:on|to|at|in|of|is) P)(?<!\b[Ss]ee P)(?<!\wP)(?:age|AGE) \d+ (?:of|OF) \d+"
    r"(?![\w,.?%]| (?:is|has|shows|says|lists)\b)"
)

# Laughter, applause, music, coughs, sighs, noise, silence and what cannot be made out.
_ELSEWHERE = """lacht lachen gelächter applaus beifall musik hustet husten räuspert räuspern seufzt
    seufzen geräusch geräusche stille unverständlich unv
    rire rires rit applaudissements musique toux tousse soupir soupire bruit bruits
    risa risas ríe ríen aplausos música tos tose suspiro suspira ruido silencio ininteligible
    riso risos risadas palmas tosse ruído silêncio inaudível ininteligível
    ride ridono risata risate applausi musica tossisce sospira rumore silenzio incomprensibile
    gelach muziek hoest zucht stilte onverstaanbaar skratt skrattar applåder ohörbart latter musikk
    naurua nauraa musiikkia śmiech oklaski brawa muzyka kaszel niezrozumiałe smích potlesk hudba
    gülüşmeler kahkaha kahkahalar gülüyor alkış alkışlar müzik tawa tertawa ketawa muzik
    tepuk_tangan cười tiếng_cười vỗ_tay nhạc âm_nhạc
    смех смеется смеётся аплодисменты музыка кашель вздох шум пауза неразборчиво нрзб
    сміх оплески музика γέλια χειροκρότημα μουσική צחוק מוזיקה מחיאות_כפיים
    ضحك يضحك تصفيق موسيقى خنده تشویق موسیقی हंसी हँसी तालियां तालियाँ संगीत
    หัวเราะ เสียงหัวเราะ เสียงปรบมือ ดนตรี เสียงดนตรี 웃음 웃음소리 박수 음악 기침 한숨
    笑 笑い 笑い声 拍手 音楽 咳 咳払い ため息 笑声 大笑 掌声 鼓掌 音乐 咳嗽 叹气 噪音 听不清"""


def removed(text: str) -> str:
    """
    >>> removed("so *laughs* {cough} (crosstalk 00:12) Page 1 of 2 I *do* (a bad cough)").split()
    ['so', 'I', '*do*', '(a', 'bad', 'cough)']
    """
    if "(" in text or "*" in text or "{" in text:
        text = _NOTE.sub(" ", text)
    return _PAGE.sub(" ", text) if "Page " in text or "PAGE " in text else text


def with_speech_unbracketed(text: str) -> str:
    """For a transcript whose square brackets hold speech: only the notes keep theirs.

    >>> with_speech_unbracketed("seven[teen now.] [laughs] [NAME] [I]")
    'seventeen now. [laughs] [NAME] I'
    """
    return BRACKETED.sub(lambda one: one[0] if _STILL_A_NOTE.fullmatch(one[1]) else one[1], text)


def removed_in_any_language(text: str) -> str:
    """
    >>> removed_in_any_language("so *lacht* (Rires, musique) (laughs) (die Musik war gut)").split()
    ['so', '(die', 'Musik', 'war', 'gut)']
    """
    text = removed(text)
    return _note_elsewhere().sub(" ", text) if "(" in text or "*" in text or "【" in text else text


@cache
def _note_elsewhere() -> re.Pattern[str]:
    sound = f"(?:{'|'.join(_ELSEWHERE.split()).replace('_', ' ')})"
    inside = rf" ?{sound}(?:\W{{1,3}}{sound}){{0,3}}\.? ?"
    return re.compile(rf"\({inside}\)|\*{inside}\*|【{inside}】", re.IGNORECASE)
