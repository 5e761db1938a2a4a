"""Word's equations on one line."""

from corrigo.documents.formats import equations
from corrigo.documents.formats.archives import Element, local_name
from corrigo.documents.formats.word.package import child, value


def written(element: Element | None) -> str:
    if element is None or (name := local_name(element)).endswith("Pr") or name in ("del", "moveFrom"):
        return ""

    def part(name: str) -> str:
        return written(child(element, name))

    def sign(name: str, usual: str) -> str:
        given = child(element, f"{local_name(element)}Pr", name)
        return usual if given is None else value(given)

    match name:
        case "t":
            return element.text or ""
        case "f":
            return equations.fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return equations.scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return f"{equations.scripted('', part('sub'), part('sup'))} {part('e')}"
        case "limLow" | "limUpp":
            return equations.scripted(part("e"), *(("", part("lim")) if name == "limUpp" else (part("lim"), "")))
        case "rad":
            return equations.root(part("e"), part("deg"))
        case "nary":
            return f"{equations.scripted(sign('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
    parts = [text for each in element if (text := written(each))]
    if name == "d":
        return sign("begChr", "(") + sign("sepChr", "|").join(parts) + sign("endChr", ")")
    if name in ("m", "eqArr", "oMathPara", "mr"):
        return (", " if name == "mr" else "; ").join(parts)
    return equations.sequence(parts)
