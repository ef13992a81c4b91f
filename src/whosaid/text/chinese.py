"""The rules for Chinese: by character, in simplified forms, with numbers as they are said."""

import re
from decimal import Decimal

import cn2an
import opencc

from whosaid.text import basic, general, notes
from whosaid.text.cache import Cache

_simplified = opencc.OpenCC("t2s").convert
# Variants that OpenCC leaves apart, and other names of digits.
_VARIANTS = str.maketrans("著妳两〇幺", "着你二零一")
_DIGITS = "零一二三四五六七八九"
_SAID, _WRITTEN = str.maketrans("0123456789", _DIGITS), str.maketrans(_DIGITS, "0123456789")
_SCALES = {"千": 10**3, "万": 10**4, "亿": 10**8}
_MAX_DIGITS = 16

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
_SPACE = re.compile(r"(?<=[\u3007\u3400-\u9fff])\s+|\s(?=[\u3007\u3400-\u9fff%])")
_SCALED = re.compile(rf"(?<![{_DIGITS}十百千])([{_DIGITS}])点([{_DIGITS}]{{1,3}})(?=[万亿])")
_NUMERAL = re.compile(rf"(?<![点{_DIGITS}十百千万亿0-9])([{_DIGITS}十][{_DIGITS}十百千万亿]+)(年?)")
_TIME = re.compile(r"(?<![0-9:])([0-9]{1,2}):([0-5][0-9])(?![0-9:])")
_FIGURE = re.compile(
    r"((?<![0-9A-Za-z%])-)?([0-9]{1,3}(?:,[0-9]{3}(?![0-9]))+|[0-9]+)((?:\.[0-9]+)*)"
    r"(万(?!亿)|亿|千(?![克米瓦万])|[%年]|)"
)


def normalize(text: str) -> str:
    """
    >>> normalize("2024年漲了35%"), normalize("二〇二四年涨了百分之三十五")
    ('二 零 二 四 年 涨 了 百 分 之 三 十 五', '二 零 二 四 年 涨 了 百 分 之 三 十 五')
    """
    text = _SPACE.sub("", notes.removed(basic.untagged(text)))
    text = _HAN.sub(lambda han: _simplified(han[0]), text).translate(_VARIANTS)
    text = _SCALED.sub(lambda match: f"{match[1]}.{match[2]}".translate(_WRITTEN), text)
    text = _NUMERAL.sub(lambda match: _numeral(match[0]), text)
    return general.normalize(_FIGURE.sub(_figure, _TIME.sub(_time, text)))


def _reading(digits: str, is_year: bool = False) -> str:
    """Our way to say a number: years and long strings go digit by digit."""
    is_string = len(digits) > 4 and not digits.endswith("00")
    if is_string or digits[0] == "0" or len(digits) > _MAX_DIGITS or (is_year and len(digits) == 4):
        return digits.translate(_SAID)
    return str(cn2an.an2cn(digits))


def _reread(numeral: str) -> str:
    """Numerals in our reading, unless they are no one number, such as "三四" (three or four)."""
    said = numeral.removesuffix("年")
    year = numeral[len(said) :]
    digits = said.translate(_WRITTEN)
    if digits.isascii():
        return _reading(digits, bool(year)) + year if len(digits) > 2 else numeral
    try:
        digits = str(int(cn2an.cn2an(said, "normal")))
        in_full = cn2an.an2cn(digits).replace("一十", "十")
    except (ValueError, LookupError):
        return numeral
    # The last unit may be left off: "一千五" is 1,500.
    is_number = said.replace("一十", "十") in (in_full, in_full[:-1])
    return _reading(digits, bool(year)) + year if is_number else numeral


def _time(match: re.Match[str]) -> str:
    return f"{int(match[1])}点{match[2] * (match[2] != '00')}"


def _figure(match: re.Match[str]) -> str:
    minus, whole, decimals, after = match.groups("")
    whole = whole.replace(",", "")
    if after in _SCALES and decimals.count(".") < 2 and len(whole + decimals) <= _MAX_DIGITS:
        value = Decimal(whole + decimals) * _SCALES[after]
        if value == int(value):
            whole, decimals, after = str(int(value)), "", ""
    said = _reading(whole, after == "年") + decimals.replace(".", "点").translate(_SAID)
    return "负" * bool(minus) + (f"百分之{said}" if after == "%" else said + after)


_numeral = Cache(_reread).__getitem__
