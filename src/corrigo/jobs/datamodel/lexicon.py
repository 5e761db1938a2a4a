"""What English column names tend to mean. Names only guide the search and break ties: the rows decide.

These are words of tables in general. Nouns come from schema.org, and the lists here add common ones that it lacks.
"""

from corrigo.jobs.datamodel.schemaorg import vocabulary


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> dict[str, str]:
    return {short: full.replace("+", " ") for short, full in (pair.split("=") for pair in text.split())}


def _kinds_of(kind: str) -> frozenset[str]:
    """The types of one word that are a kind of another, as an airport is of a place."""
    return frozenset(name.lower() for name in vocabulary.types() if name.istitle() and kind in vocabulary.lineage(name))


def _roles_of(kind: str) -> frozenset[str]:
    """The properties of one word that lead to a type, as `author` does to a person. One that ends in s is a verb."""
    leading = (name for name, (_, targets) in vocabulary.properties().items() if kind in targets)
    return frozenset(name for name in leading if name.islower() and not name.endswith("s"))


ABBREVIATIONS = _pairs("""
    acct=account addr=address amt=amount appt=appointment avg=average bal=balance cat=category cd=code cnt=count
    ctry=country cust=customer dept=department desc=description descr=description dob=birth+date dt=date emp=employee
    fname=first+name lname=last+name grp=group img=image lat=latitude lng=longitude lon=longitude loc=location
    mfr=manufacturer mgr=manager nbr=number nm=name no=number nr=number num=number org=organization pct=percent
    pmt=payment prod=product qtr=quarter qty=quantity seq=sequence tel=phone telephone=phone txn=transaction
    yr=year postcode=postal+code colour=color
""")

STRONG_IDS = word_set("id key sk pk fk uuid guid identifier")
"""A column that ends so stands for a thing, even if the table says no more of it."""
IDS = STRONG_IDS | word_set("code number ref reference serial")
KNOWN_IDS = _pairs("""
    sku=product upc=product ean=product gtin=product asin=product isbn=book issn=periodical vin=vehicle
    iata=airport icao=airport ticker=security isin=security mrn=patient npi=provider iban=account
    doi=publication username=user sha=commit
""")
"""Standard identifiers, which say what they identify."""
NOT_IDS = word_set("zip postal post phone fax mobile house street line sequence seat")
"""A postal code or a line number is not the key of a thing."""
NOT_GLUED = word_set("""
    paid unpaid prepaid valid invalid humid grid fluid liquid solid acid hybrid rapid void avoid said laid maid lipid
    covid android squid pyramid madrid david turkey monkey hockey jockey whiskey donkey casino piano volcano latino
    techno amino domino platinum maximum minimum barcode encode decode unicode update candidate surname mandate
""")

MEASURES = word_set("""
    age altitude amount average balance capacity cost count days discount distance duration fee height hours latitude
    length longitude margin minutes per percent population price profit quantity rank rate ratio revenue salary sales
    score seconds size speed sum tax temperature total units value volume weight width
""")
DATE_PARTS = word_set("year quarter month week weekday day hour minute decade")
TIMES = DATE_PARTS | word_set("date time timestamp datetime season period term semester")
ADDRESS = word_set("address street city town state province county zip postal country region latitude longitude")
PERSONAL = word_set("first last given family surname birth born gender sex age email job hire")
FIRST_NAMES = word_set("first given fore")
LAST_NAMES = word_set("last family sur")
DETAILS = {
    "a phone number": word_set("phone fax mobile"),
    "a part of an address": word_set("address street zip postal"),
    "a band": word_set("band bucket bracket bin range quartile quintile decile"),
    "a flag": word_set("flag indicator"),
    "a remark": word_set("comment note remark"),
}
"""What is said of a thing, and never identifies it."""
LINES = word_set("line item detail entry position")
LABELS = word_set("name description title label text")
KINDS = word_set("type category genre class status kind format mode method group segment")
"""Entities of these names classify other things."""
CATEGORIES = word_set("category subcategory genre subgenre")
"""The kinds that things are filed under, and looked up by."""
DELIVERY = word_set("ship shipping shipment shipped deliver delivery delivered bill billing")
TRANSACTIONS = word_set("order invoice shipment delivery purchase booking sale receipt")

ORGANIZATIONS = (_kinds_of("Organization") - _kinds_of("Place") - {"project"}) | word_set("""
    agency bank brand carrier club company contractor department employer franchise insurer manufacturer operator
    provider publisher school studio supplier team university vendor
""")
PEOPLE = (_roles_of("Person") - ORGANIZATIONS) | word_set("""
    applicant artist attorney cashier cast client contact crew doctor driver guest manager nurse officer owner passenger
    patient person physician player referee rep representative reviewer salesperson staff student teacher tenant user
    victim visitor writer
""")
PLACES = (_kinds_of("Place") - PEOPLE) | word_set("""
    address area branch building campus clinic county destination district location market nation office origin region
    shop site station territory venue warehouse zone
""")
GOODS = _kinds_of("Product") | word_set("album article book film item material movie part song track")
NOUN_KINDS = {"Person": PEOPLE, "Organization": ORGANIZATIONS, "Place": PLACES, "Product": GOODS}
NOUNS = PEOPLE | PLACES | ORGANIZATIONS | GOODS | KINDS

TOPICS = word_set("""
    account activity address animal article book building category colour company country course crime currency device
    disease election event film food game genre hospital ingredient job keyword language location medicine message music
    payment person plant platform product project school skill software sport team topic vehicle weather
""")
"""What tables are about. One of these names an entity whose columns are near it in meaning, and whose key is mute."""
PREPOSITIONS = word_set("at by for from in of on to via with")
PARENTS = {
    "product": ("subcategory", "category", "brand", "supplier", "manufacturer"),
    "subcategory": ("category",),
    "category": ("department",),
    "order": ("customer", "employee", "store"),
    "invoice": ("customer",),
    "employee": ("department",),
    "address": ("city",),
    "city": ("state", "country"),
    "state": ("country",),
    "country": ("region",),
}
"""What a thing usually belongs to. Used only where there are no rows to ask."""
FILE_NOISE = word_set("""
    sample samples data dataset table export extract raw clean cleaned final flat wide full all denormalised
    denormalized joined records record set default csv tsv txt xls xlsx ods parquet json train test copy sheet v plain
    text dim fact tbl dbo list
""")
