"""Invented facts with errors planted by rule. The public sets have few lists, table rows or short, clean sources."""

import json
import random
import re
from dataclasses import dataclass
from decimal import Decimal

from corrigo.values.calendar import MONTHS
from corrigo.values.numerals import to_words

SEED = 7

# Each line: a column head | the kind of value | ways to say it, all with the same meaning.
_THINGS = {
    ("{place} Bridge", "the ", "it", "bridge"): """
        Opened | year | opened in {} / was opened in {} / has been in use since {}
        Length | metres | is {} long / has a length of {} / spans {}
        Architect | person | was designed by {} / is the work of the architect {}
        Cost | money | cost {} to build / was built at a cost of {}
        Daily traffic | big | carries {} vehicles a day / is crossed by {} vehicles each day
        Lanes | small | has {} lanes / is {} lanes wide""",
    ("{firm}", "", "it", "company"): """
        Founded | year | was founded in {} / was established in {} / dates from {}
        Founder | person | was founded by {} / was started by {}
        Headquarters | place | is based in {} / has its headquarters in {} / is headquartered in {}
        Staff | big | employs {} people / has {} employees / has a workforce of {}
        Revenue | money | reported revenue of {} / had revenue of {} / took in {} in revenue
        Margin | share | has a profit margin of {} / runs at a margin of {}
        Offices | small | has {} offices / operates {} offices""",
    ("{person}", "", "she", "researcher"): """
        Born | date | was born on {} / has the birth date {}
        Home town | place | grew up in {} / was raised in {}
        Employer | firm | works for {} / is employed by {}
        Books | small | has written {} books / is the author of {} books
        Doctorate | year | earned a doctorate in {} / completed a PhD in {}
        Mentor | person | studied under {} / was a student of {}""",
    ("{person}", "", "he", "player"): """
        Club | place | plays for {} / is a player at {}
        Goals | count | scored {} goals / has {} goals to his name
        Debut | date | made his debut on {} / first played on {}
        Fee | money | was signed for {} / moved for a fee of {}
        Coach | person | is coached by {} / trains under {}""",
    ("{firm} trial", "the ", "it", "study"): """
        Patients | big | enrolled {} patients / included {} participants
        Duration | weeks | lasted {} / ran for {}
        Dose | dose | used a dose of {} / tested a {} dose
        Response rate | share | had a response rate of {} / found that {} of patients responded
        Lead | person | was led by {} / was run by {}
        Start | date | began on {} / started on {}""",
    ("{place} Library", "the ", "it", "library"): """
        Volumes | big | holds {} books / has a collection of {} books
        Opens | time | opens at {} / opens its doors at {}
        Director | person | is directed by {} / has {} as its director
        Budget | money | has a budget of {} / is funded with {}
        Branches | small | has {} branches / runs {} branches
        Closed | weekday | is closed on {} / does not open on {}""",
    ("{firm} X{small}", "the ", "it", "device"): """
        Price | price | costs {} / is priced at {} / sells for {}
        Weight | grams | weighs {} / has a weight of {}
        Battery life | hours | runs for {} on a charge / has a battery life of {}
        Release | date | was released on {} / went on sale on {}
        Made in | place | is made in {} / is manufactured in {}""",
}
_TRAITS = """
    is open to the public / is not open to the public / is closed to the public
    met its targets / did not meet its targets / missed its targets
    was approved by the board / was not approved by the board / was rejected by the board
    attracted more interest than expected / did not attract more interest than expected / \
        attracted less interest than expected
    reduced waiting times / did not reduce waiting times / increased waiting times
    needs a permit / does not need a permit / needs no permit
    improved last year / did not improve last year / got worse last year"""
_EXTRAS = """
    won a regional award for innovation / was featured in a television documentary / is the largest in the country
    / has been praised by critics / was the subject of a lawsuit / is popular with tourists / received a
    government grant / plans to expand abroad / suffered a data breach / is widely seen as a pioneer / was damaged
    in a storm / has close ties to a university / is the oldest of its kind / sponsors a youth orchestra"""
_UNITS = {"metres": ("metres", "feet"), "weeks": ("weeks", "months"), "dose": ("mg", "g"), "hours": ("hours", "days")}
_UNITS |= {"grams": ("grams", "ounces")}
_FAULT = re.compile("⟦(.*?)⟧")


@dataclass
class Fact:
    head: str
    kind: str
    phrases: list[str]
    spellings: list[str]


@dataclass
class Thing:
    name: str
    article: str
    pronoun: str
    noun: str
    facts: list[Fact]
    traits: list[str]

    @property
    def subject(self) -> str:
        return self.article + self.name


def rows(count: int) -> list[dict]:
    maker = _Maker(random.Random(SEED))
    return [maker.row(number) for number in range(count)]


def _options(text: str) -> list[str]:
    return [" ".join(option.split()) for option in text.split("/")]


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


class _Maker:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.pick = rng, rng.choice

    def word(self, endings: str) -> str:
        starts = "Al Bren Cor Dal El Fen Gar Hol Is Jor Kel Lor Mar Nes Or Pel Quin Ros Sel Tor Ul Ver Wen Yar Zan"
        return self.pick(starts.split()) + self.pick(endings.split())

    def value(self, kind: str) -> list[str]:
        """Spellings of one value. Those after "~" are hedged, and so only fit a claim."""
        n = self.rng.randint
        if kind in _UNITS:
            return [f"{n(3, 400)} {_UNITS[kind][0]}"]
        if kind == "money":
            tenths, (sign, name) = n(11, 990), self.pick([("$", "dollars"), ("€", "euros"), ("£", "pounds")])
            return [f"{sign}{tenths / 10} million", f"{sign}{tenths * 100_000:,}", f"{tenths / 10} million {name}"]
        if kind == "big":
            amount = n(1100, 60_000)
            floor, ceiling = amount // 1000 * 1000, amount // 1000 * 1000 + 1000
            hedged = f"~nearly {ceiling:,}" if ceiling < amount * 1.08 else f"~more than {floor:,}"
            return [f"{amount:,}", str(amount), hedged, f"~about {round(amount, -2):,}"]
        if kind == "date":
            day, month, year = n(1, 28), n(1, 12), n(1950, 2024)
            name = MONTHS[month - 1]
            return [f"{day} {name} {year}", f"{name} {day}, {year}", f"{year}-{month:02}-{day:02}"]
        small, share, hour = n(2, 12), n(3, 97), n(7, 11)
        return {
            "year": [str(n(1880, 2022))],
            "person": [f"{self.word('a ia o an ek ina us')} {self.word('son berg ez ov ini ara ford ski')}"],
            "place": [self.word("ton by mouth ham wick holm ville burg")],
            "firm": [self.word("tek ix ora via on ex") + self.pick(["", "", " Labs", " Group"])],
            "small": [str(small), to_words(Decimal(small))],
            "count": [str(n(13, 300))],
            "share": [f"{share}%", f"{share} percent", f"{share} per cent"],
            "price": [f"${share * 10 + 9}", f"{share * 10 + 9} dollars"],
            "time": [f"{hour}:00", f"{hour} a.m.", f"{hour} AM"],
            "weekday": [self.pick(["Mondays", "Tuesdays", "Fridays", "Sundays"])],
        }[kind]

    def thing(self, key: tuple[str, str, str, str]) -> Thing:
        name = re.sub(r"{(\w+)}", lambda match: self.value(match[1])[0], key[0])
        lines = [[part.strip() for part in line.split("|")] for line in _THINGS[key].strip().splitlines()]
        facts = [Fact(head, kind, _options(phrases), self.value(kind)) for head, kind, phrases in lines]
        traits = _options(self.pick(_TRAITS.strip().splitlines())) if key[2] == "it" else []
        return Thing(name, *key[1:], facts, traits)

    def row(self, number: int) -> dict:
        key = self.pick(list(_THINGS))
        things = [self.thing(key) for _ in range(self.pick([1, 1, 2, 2, 3]))]
        shown = self.rng.sample(range(len(things[0].facts)), self.rng.randint(1, 5))
        left_out = [fact for i, fact in enumerate(things[0].facts) if i not in shown]
        for thing in things:
            thing.facts = [thing.facts[i] for i in shown]
        stance = self.pick([0, 1])
        source, with_traits = self.source(self.rng.sample(things, len(things)), stance)
        fault = self.pick([None] * 6 + ["value", "value", "borrowed", "extra", "left out", "subject"])
        if with_traits and things[0].traits and self.rng.random() < 0.5:
            text, kind = self.trait(things[0], stance, wrong=fault is not None), "contradicted"
        else:
            text = self.draft(things, fault, left_out)
            kind = {"extra": "unsubstantiated", "left out": "unsubstantiated", "subject": None}.get(
                fault, "contradicted"
            )
        spans = [[m.start() - 2 * i, m.end() - 2 * i - 2] for i, m in enumerate(_FAULT.finditer(text))]
        label = {"label": "unsupported", "kind": kind, "spans": spans} if spans else {"label": "supported"}
        return {
            "id": f"invented-{number}",
            "dataset": "invented",
            "sources": [source],
            "text": _FAULT.sub(r"\1", text),
        } | label

    def source(self, things: list[Thing], stance: int) -> tuple[str, bool]:
        def exact(fact: Fact) -> str:
            return self.pick([spelling for spelling in fact.spellings if spelling[0] != "~"])

        form = self.pick(["prose"] * 5 + ["json", "table"])
        records = [{"Name": thing.name} | {fact.head: exact(fact) for fact in thing.facts} for thing in things]
        if form == "json":
            return json.dumps(
                [{k.lower().replace(" ", "_"): v for k, v in record.items()} for record in records]
            ), False
        if form == "table":
            return self.table([list(records[0]), *(list(record.values()) for record in records)]), False
        paragraphs, with_traits = [], self.rng.random() < 0.3
        for thing in things:
            said = [self.pick(fact.phrases).format(exact(fact)) for fact in thing.facts]
            said += thing.traits[stance : stance + 1] * with_traits
            if len(said) > 2 and self.rng.random() < 0.5:
                said[1:3] = [" and ".join(said[1:3])]
            later = [thing.pronoun, thing.pronoun, f"the {thing.noun}", thing.subject]
            paragraphs.append(
                " ".join(_sentence(f"{self.pick(later) if i else thing.subject} {s}") for i, s in enumerate(said))
            )
        return self.pick(["\n\n", " "]).join(paragraphs), with_traits

    def trait(self, thing: Thing, stance: int, *, wrong: bool) -> str:
        # The opposite says more than the negation does, so it is only ever planted against the plain statement.
        phrase = thing.traits[stance] if not wrong else self.pick(thing.traits[1:]) if stance == 0 else thing.traits[0]
        return _sentence(f"{thing.subject} ⟦{phrase}⟧" if wrong else f"{thing.subject} {phrase}")

    def draft(self, things: list[Thing], fault: str | None, left_out: list[Fact]) -> str:
        thing = things[0]
        facts = self.rng.sample(thing.facts, min(len(thing.facts), self.pick([1, 1, 2, 2, 3])))
        cells = [(fact, self.pick(fact.spellings).lstrip("~")) for fact in facts]
        at, name = self.rng.randrange(len(cells)), thing.name
        if fault in ("value", "borrowed"):
            cells[at] = facts[at], f"⟦{self.wrong(facts[at], things[1:] if fault == 'borrowed' else [], thing)}⟧"
        elif fault == "left out" and left_out:
            cells.append((left_out[0], f"⟦{left_out[0].spellings[0]}⟧"))
        said = [self.pick(fact.phrases).format(value) for fact, value in cells]
        form = self.pick(["sentence"] * 4 + ["pronoun", "pronoun", "relative", "items", "labels", "table", "table"])
        if fault == "extra":
            said.insert(self.rng.randint(1, len(said)), f"⟦{self.pick(_options(_EXTRAS))}⟧")
            said, form = said[self.pick([0, 0, 1]) :], self.pick(["sentence", "pronoun", "relative", "items"])
        elif fault == "subject":
            name, form = f"⟦{self.thing(next(k for k in _THINGS if k[3] == thing.noun)).name}⟧", "sentence"
        subject = thing.article + name
        if form == "table":
            return self.table([[thing.noun.title(), *(f.head for f, _ in cells)], [name, *(v for _, v in cells)]])
        if form in ("items", "labels"):
            items = (
                [re.sub("^(is|was) ", "", s) for s in said] if form == "items" else [f"{f.head}: {v}" for f, v in cells]
            )
            return self.pick([f"{name}:", f"## {name}"]) + "\n\n" + "".join(f"- {i[0].upper()}{i[1:]}\n" for i in items)
        if form == "pronoun":
            return " ".join(_sentence(f"{thing.pronoun if i else subject} {s}") for i, s in enumerate(said))
        if form == "relative" and len(said) > 1:
            return _sentence(
                f"{subject}, {'which' if thing.pronoun == 'it' else 'who'} {said[0]}, {' and '.join(said[1:])}"
            )
        return _sentence(f"{subject} {' and '.join(filter(None, [', '.join(said[:-1]), said[-1]]))}")

    def wrong(self, fact: Fact, others: list[Thing], thing: Thing) -> str:
        right = self.pick([spelling for spelling in fact.spellings if spelling[0] != "~"])
        if others:
            wrong = others[0].facts[thing.facts.index(fact)].spellings[0]
        elif fact.kind in _UNITS and self.rng.random() < 0.3:
            wrong = right.replace(*_UNITS[fact.kind])
        elif "million" in right and self.rng.random() < 0.3:
            wrong = right.replace("million", "billion")
        elif fact.kind == "date":
            wrong = re.sub(r"\d{4}", lambda year: str(int(year[0]) + self.pick([-3, -1, 1, 10])), right)
            wrong = self.pick([wrong, self.pick(self.value("date"))])
        else:
            wrong = self.pick([spelling for spelling in self.value(fact.kind) if spelling[0] != "~"])
        return self.wrong(fact, [], thing) if wrong in fact.spellings else wrong

    def table(self, lines: list[list[str]]) -> str:
        return "".join(f"| {' | '.join(line)} |\n" for line in [lines[0], ["---"] * len(lines[0]), *lines[1:]])
