"""Tell a chat model's talk about its answer and its sources from what the answer says.

What is dropped here is never checked. So filler ends with its clause, and whatever follows is read on its own.
"""

import re

from corrigo.core.records import Span
from corrigo.documents.grammar import has_figure, has_verb


def _pattern(source: str) -> re.Pattern[str]:
    """A space in `source` stands for itself, and a line break with its indent for nothing."""
    return re.compile(re.sub(r"\n\s*", "", source).replace("'", "['’]"), re.IGNORECASE)


_GIVEN = "(?:provided|given|supplied|above|attached|retrieved|structured|available to me)"
_NUMBERS = r"\d{1,2}(?:(?:,? and |, | & |-)(?:passage )?\d{1,2}){0,9}"
_MATERIAL = (
    "(?:passages?|context|sources?|documents?|texts?|articles?|excerpts?|information|data|details|content|json"
    "|search results)"
)
_SOURCES = rf"""(?:(?:both |all |none of |neither of )?(?:the |these |this |those |your )?
    (?:three |two |first |second |third )?(?:
    (?:passage|source|document)s? {_NUMBERS}
    |{_GIVEN} (?:{_GIVEN} )?(?:news |json )?{_MATERIAL}(?: {_GIVEN})?
    |{_MATERIAL} (?:you |you've |you have )?{_GIVEN}(?: (?:in|by|from) (?:the |these )?(?:{_GIVEN} )?(?:three )?
      (?:passages? {_NUMBERS}|{_MATERIAL}))?
    |(?:information (?:in|from) (?:the )?(?:{_GIVEN} )?)?passages?(?! of)
    |(?<=the )(?:context|sources?|search results|text|article|documents?)(?! of))
    (?: in json format)?\b)"""
_LINKING = """(?:(?:however|therefore|additionally|also|unfortunately|so|thus|overall|similarly|finally|furthermore
    |moreover|but|and|nonetheless|lastly|note:|(?:please )?note that|sorry|in conclusion|in summary),? )"""
_ANSWER = """(?:summary|overview|answers?|response|breakdown|list|rundown|explanation|version|draft|report|steps
    |(?:key|main) (?:points|takeaways|facts|findings)|analysis|comparison|table|description|guide|instructions|recap)"""
_SAYS = """(?:state|say|mention|note|suggest|indicate|explain|show|confirm|report|add|highlight|emphasize|recommend
    |advise|specifie|describe|discusse|list)s?"""

# Words that frame a statement. The rest of the sentence is read without them.
_FRAME = _pattern(rf"""
    {_LINKING}?(?:
      (?:based (?:solely |only )?on|according to|from|as per|per|in|given
        |as (?:\w+ed|shown|seen) (?:in|by)) (?:{_SOURCES}|my (?:research|search|analysis|knowledge))(?: alone)?[,:]\s
        (?:(?:we can (?:see|conclude|infer)|it (?:is clear|appears|seems|can be (?:inferred|concluded))) that )?
      |(?:according to|based on) {_SOURCES} (?=the |an? )
      |{_SOURCES} (?:also |both |all |further )?{_SAYS}(?: that|:)\s
      |passages? {_NUMBERS}(?:: | (?:also |both |all )?{_SAYS} ))
    |(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|(?:great|good) question|hello|hi)(?:[,!:]| [-–—])\s
    |(?:answer|summary|response|a|tl;dr|step \d{{1,2}})[:.] (?<!a\. )|step \d{{1,2}} [-–—]\s
    |did you know(?: that)? |\[[ x]\] |\[!\w+\] ?|\(?\d{{1,2}}\) |\d{{1,2}}\. |\(?(?-i:[a-h])\) |[•◦▪●‣] ?|[-–—*+]\s
""")
_ASIDE = _pattern(rf"""
    ,? \(?(?:as (?:\w+ed|shown|seen) (?:in|by)|according to|based on|as per) {_SOURCES}(?:\)|,|(?=[.:;]|$))
    | ?\((?:not |un)[a-z ]{{0,40}} in {_SOURCES}\)
    | ?\((?:word count: \d+(?: words)?|\d+ words)\)
    |(?<=: )passages? {_NUMBERS} (?:also )?{_SAYS}(?: that)?\s
    |(?<=passage) {_NUMBERS}\b|(?<=passages) {_NUMBERS}\b
""")
_MAY_HAVE_ASIDE = re.compile(r"assage|ccording to|ased on|as (?:\w+ed|shown|seen|per) |\((?:not|un|[Ww]ord)|words\)")

_WHOLE = _pattern(r"""
    (?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|no problem|hello|hi|hey|hi there|sorry
      |(?:that's an? |what an? )?(?:great|good|excellent|interesting) question|good luck|enjoy|you're welcome
      |thanks|thank you|cheers|(?:best|kind) regards|happy \w+ing|that's it|here you go|n/a
      |(?:word count|total words): \d+(?: words)?|\(?\d+ words\)?)\W*
""")
_CHAT = _pattern(rf"""
    {_LINKING}?(?:
      (?:here(?:'s| is| are)|below (?:is|are)|the following is) (?:[^\s:]+ ){{0,5}}?{_ANSWER}\b
      |here(?:'s| is| are) (?:how|what|why|some|a few)\b|here(?:'s| is| are) (?=[^:]{{1,200}}:$)
      |(?:please |just )?(?:let me know|feel free to|don't hesitate to|do not hesitate to)\b
      |(?:i )?hope (?:this|that|these|it|you) (?:\w+ ){{0,3}}?(?:help|answer|clarif
        |useful|informative|enjoy|meet|give|find)
      |thanks? (?:you )?for (?:your (?:question|patience|message|request)|asking|the question|reading|providing)\b
      |if you(?:'d| would)? (?:have|need|want|like|require|can provide|could provide)
        (?=.{{0,120}}(?:let me know|feel free|hesitate|just ask|\bi can|\bi'd|\bi would|\bi'll|\bi will))
      |(?:i(?:'d| would|'m| am|'ll| will)(?: be)? )?(?:happy|glad) to (?:help|assist)
      |(?:now,? |first,? |next,? )?(?:let me|let's|i'll|i will|i need to|i'm going to|i can) (?:now |also |first )?
        (?:search|research|look|check|provide|summari[sz]e|explain|help|find|gather|analy[sz]e|start|break|walk|answer
        |write|try|give|dive|explore|compile|offer)\b
      |i (?:need|now have|have) (?:more|enough|gathered)\b|as an ai(?: language model| model| assistant)?(?=,)
      |i apologi[sz]e|i(?:'m| am) sorry|my apologies
      |this (?:report|summary|overview|answer|section) (?:provides|presents|summari[sz]es|examines|explores|covers
        |analy[sz]es|reviews|outlines|synthesi[sz]es|is based on)\b
    )""")
_TELL = r"""(?:mention|provide|specify|contain|include|say|state|discuss|address|give|offer|cover|answer|explain
    |describe|indicate|list|have (?:\w+ )?(?:information|details))"""
_QUITE = r"(?:(?:\w+ly) )?"
_REFUSAL = _pattern(rf"""
    {_LINKING}?(?:(?:while|although|since|as|because) )?(?:
      (?:i(?: am|'m| was)? |we (?:are|were) )?(?:unable|not able) to (?:\w+ly )?
        (?:answer|find|provide|determine|say|tell|confirm|verify|give|help|locate)\b
        (?=.{{0,200}}(?:passage|context|source|question|information|answer|this\W*$)|\W*$)
      |i (?:can(?:no|')t|could(?: no|n')t|do(?: no|n')t|did(?: no|n')t|(?:am|was) (?:unable|not able) to) {_QUITE}
        (?:answer|find|provide|determine|say|tell|confirm|verify|give|help|locate|know|have|see|access)\b
      |i(?: am|'m) not (?:sure|certain|aware)\b|i (?:found|have) no(?:thing)?\b
      |{_SOURCES} (?:do(?:es)?|did)(?: not|n't) {_QUITE}{_TELL}\b|(?:none|neither) of {_SOURCES} {_QUITE}{_TELL}
      |{_SOURCES} (?:{_TELL}s?|makes?) no\b
      |(?:there (?:is|are|was) )?(?:no|not enough|insufficient) (?:\w+ ){{0,2}}(?:information|mention|details?)\b
        (?=.{{0,200}} (?:in|from) {_SOURCES}|.{{0,100}} (?:provided|given|to answer)
          |(?: (?:is|was))?(?: available| found)?\W*$)
      |(?:it is (?:not possible|impossible|difficult) to (?:answer|determine|provide|say)
          |the question cannot be answered)
        (?=.{{0,200}}(?:passage|{_GIVEN} |question|answer)|\W*$)
      |[^,;:]{{1,150}}? (?:is|are|was|were)(?: not|n't) {_QUITE}(?:mentioned|provided|specified|stated|given|included
        |available|addressed|discussed|listed|found) (?:in|by) {_SOURCES}
    )""")
_NEXT_CLAUSE = _pattern(r"""
    [:;] |\s[-–—]\s|—|,? (?:but|although|though|however,?|because|whereas) |, (?:and|yet|as|since|so)\s
    |, (?=which |who |it |they |the |there )""")
_THAT = _pattern(r" (?:that|why|how) (?=.{0,200}\d)| (?=(?:which|who) )(?=.{0,200}\d)|, (?=.{0,200}\d)")
_LENGTH = _pattern(r"\d+[ -](?:words?|sentences?|bullet)")
_SOURCE_LINE = _pattern(r"\(?(?:sources?|references?|citations?|see also|query|question|q):(?: |$)")
_DATED = _pattern(r"\w(?:ed|lt|n) (?:in|on) (?:\w+ ){0,2}\d{4}\b")
_OFFER = _pattern("let me|let's|feel free|hesitate|if you|i'll|i will|i need")
_MAX_FRAMES = 8


def framing(text: str) -> list[Span]:
    """The stretches of a sentence that say nothing about the world. For pure filler, that is all of it."""
    start = 0
    for _ in range(_MAX_FRAMES):
        after = _skip(text[start:])
        if not after:
            break
        start += after
    spans = [Span(0, start)] if start else []
    if _MAY_HAVE_ASIDE.search(text, start):
        spans += [Span(*aside.span()) for aside in _ASIDE.finditer(text, start)]
    return spans


def is_question(text: str) -> bool:
    quoted = text.startswith(('"', "“", "(")) and text[:-1].endswith("?")
    return (quoted or text.endswith(("?", "？"))) and not text.lower().startswith("did you know")


def _skip(text: str) -> int:
    """How much of the start of the text is a frame or a clause of filler."""
    if frame := _FRAME.match(text):
        return frame.end()
    if _WHOLE.fullmatch(text) or (_SOURCE_LINE.match(text) and not has_verb(text) and not has_figure(text)):
        return len(text)
    chat = _CHAT.match(text)
    if not (filler := chat or _REFUSAL.match(text)):
        return 0
    clause = _NEXT_CLAUSE.search(text, filler.end()) or (chat and _THAT.search(text, filler.end()))
    end = clause.start() if clause else len(text)
    if chat and _gives_value(text[filler.end() : end]) and not _OFFER.search(filler[0]):
        return 0
    if not clause:
        return len(text)
    rest = text[clause.end() :]
    joined = clause[0].strip(", ") in (":", ";", "but", "although", "though", "however", "whereas", "because")
    return clause.end() if joined or has_verb(rest) or _gives_value(rest) else len(text)


def _gives_value(text: str) -> bool:
    text = _LENGTH.sub("", text)
    return has_figure(text) or bool(_DATED.search(text))
