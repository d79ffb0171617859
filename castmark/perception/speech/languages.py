"""The languages that Whisper knows, apart from it so that settings can check one cheaply."""

from castmark.errors import SetupError

_CODES = """
af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr
ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc
pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo yue
zh
"""
LANGUAGES = frozenset(_CODES.split())
UNSPACED = frozenset({"ja", "lo", "my", "th", "yue", "zh"})
"""Written with no spaces between words."""


def check_language(code: str) -> str:
    """Whisper's code for one such as `en`, `FR` or `pt-BR`."""
    language = code.strip().lower().replace("_", "-").partition("-")[0]
    if language not in LANGUAGES:
        raise SetupError(
            f"{code!r} is not a language that Whisper knows; give a code such as en, es or zh, "
            "or none to have the language detected"
        )
    return language
