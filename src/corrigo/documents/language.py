"""Whether an English-only model can judge a piece of text. Small words and the script tell, in microseconds."""

import re

_ENGLISH = """the of and to is are was were be been has have had that this these those with for from by at it its as
    which who not but or their they his her she he we you will would can could than more into about after there"""
_FOREIGN = {
    "German": """der das und ist sind wurde wurden ein eine einer einen einem nicht mit von zu im den dem des auf für
        sich auch werden wird bei nach aus über zum zur hoch jahr sie wir ich oder hatte als um seit""",
    "French": """le la les un une du est sont été était dans pour avec sur qui que ne pas au aux ce cette il elle ont
        et en de se ses leur où à mètres depuis""",
    "Spanish": "el los las una del es fue por para con su sus al como más pero tiene está y lo este esta desde años",
    "Portuguese": "os um uma da das dos em na nas foi não são com tem ao pelo pela é mais seu sua ano",
    "Italian": "di che della delle degli nel nella è sono gli dei alla anche stato stata più ha sul dal",
    "Dutch": "het een van werd zijn niet voor op aan ook naar bij heeft wordt uit deze dat hoog",
    "Nordic": "och att är av på för som inte og er til ikke det har blev ble från fra år",
    "Slavic": "się nie jest że na został została roku od oraz przez je byl byla ve za od w z",
    "Turkish": "bir ve bu için ile olarak yılında çok olan",
    "Indonesian": "yang dan ini itu dengan untuk pada dari adalah tahun tidak",
    "Other": "ja oli ovat että vuonna az és egy hogy și în fost của và là các được",
}
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_FOREIGN_WORDS = frozenset(" ".join(_FOREIGN.values()).split())
# These also turn up in English: in names, in borrowed phrases, as units or as words in their own right.
_PARTICLES = """de la le el los las al et en un van von der den del di da du des dos das y w z con se na à
    die ha est pour os au er um yang dan dal su ja lo ve"""
_WEAK = frozenset(_PARTICLES.split())
_SIGNS = _WEAK | _FOREIGN_WORDS
_WORD = re.compile(r"(?<![^\W\d_])(?<![./@])[^\W\d_]+(?:['’][^\W\d_]+)?")
_ENGLISH_SHAPE = re.compile(r"[a-z]{3}(?:ed|ly|ness|ies)\b|\b(?:wh|sh|th[aeiou])[a-z]|ght")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1dff\u3040-\ud7ff]|[\u0370-\u03ff]{3,}")
_ACCENT = re.compile(r"[ß-ɏḀ-ỿ]")
_SAMPLE = 20_000


def is_english(text: str, *, default: bool = True) -> bool:
    """`default` answers for text that gives no sign, such as a name or a figure: pass its document's answer."""
    if len(text) > _SAMPLE:
        step = len(text) // 20
        text = " ".join(text[start : start + _SAMPLE // 20] for start in range(0, len(text), step))
    words = _WORD.findall(text)
    lowered = [word.lower() for word in words]
    english = sum(map(_ENGLISH_WORDS.__contains__, lowered))
    plain = text.isascii()
    if not plain and (other := sum(map(len, _OTHER_SCRIPT.findall(text)))):
        latin = sum(word.isascii() for word in words)
        # An English sentence may quote a name in its own script.
        if other > (4 * latin if english else latin):
            return False
        if not english:
            return default
    if plain and _SIGNS.isdisjoint(lowered):
        return bool(english) or default
    foreign = _foreign_signs(words)
    if foreign >= max(0.75, len(words) / 16) and foreign > english + len(_ENGLISH_SHAPE.findall(text)) / 2:
        return False
    return english > foreign or default


def _foreign_signs(words: list[str]) -> float:
    signs = 0.0
    accented = 0
    for index, word in enumerate(words):
        accented += not word.isascii() and word.islower() and bool(_ACCENT.search(word))
        if not (word.islower() or (index == 0 and word.istitle())):
            continue
        lower = word.lower()
        if lower in _WEAK:
            in_name = index and index + 1 < len(words) and not words[index + 1].islower()
            signs += 0.1 if in_name or lower in ("et", "al") else 0.4
        elif lower in _FOREIGN_WORDS:
            signs += 0.8 if index else 0.6
    # One borrowed phrase, such as "crème brûlée", is not enough.
    return signs + (0.3 * accented if accented > 2 else 0.4 * bool(accented))
