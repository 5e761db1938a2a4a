"""Values against the input. Each row is an input, one field's value, and `ok`, `doubt` or `fault`."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field
from support.invoices import EMAIL, RIGHT, Invoice

from corrigo import UsageError
from corrigo.jobs.contract import contract, schema_check

OK, DOUBT, FAULT = set(), {"warning"}, {"error"}
RECEIPT = "Invoice date: 1 July 2026\nSubtotal: $40.00\nTax (5%): $2.00\nTotal: $42.00\nDue date: 1 August 2026"


def verdict(text, value, **described):
    schema = {"type": "object", "properties": {name: described.get(name, {}) for name in value}}
    return {finding.severity for finding in schema_check(value, schema, source=text, rules_only=True).findings}


@pytest.mark.parametrize(
    ("text", "name", "value", "expected"),
    [
        (EMAIL, "vendor", "INITECH SUPPLY CO.", OK),
        (EMAIL, "vendor", "Initech", DOUBT),
        (EMAIL, "vendor", "Initech Co", FAULT),
        (EMAIL, "vendor", "Supply Initech Co", FAULT),
        ("Send 3 notebooks", "product", "Notebook", OK),
        ("Send 3 notebooks", "product", "paper notebook", DOUBT),
        ("Send notebooks", "product", "12 notebooks", FAULT),
        ("Send 3 notebooks", "product", "stapler", FAULT),
        (EMAIL, "vendor", "Globex Corporation", FAULT),
        (EMAIL, "vendor", "globex", FAULT),
        (EMAIL, "vendor", "Initech Sup", FAULT),
        (EMAIL, "vendor", "Initech Supply Inc", FAULT),
        (EMAIL, "vendor", "Invoice", FAULT),
        (EMAIL, "vendor", "N/A", FAULT),
        (EMAIL, "issuer", "Globex Corporation", FAULT),
        (EMAIL, "issuer", "Globex", DOUBT),
        (EMAIL, "invoice_number", "INV-001", FAULT),
        ("Café Müller & Söhne", "name", "Cafe Muller and Sohne", OK),
        ("Cafe\u0301 Mu\u0308ller", "name", "Café Müller", OK),
        ("Ini-\ntech Supply", "name", "Initech Supply", OK),
        ("Patient: OKAFOR, Ines M.", "name", "Ines Okafor", OK),
        ("Ines Diaz wrote a long letter to Tom Okafor", "name", "Ines Okafor", FAULT),
        ("請求元は山田商事株式会社です", "vendor", "山田商事", OK),
        ("請求元は山田商事株式会社です", "vendor", "田中商事", FAULT),
        ("12 High Street\nLeeds\nLS1 4AB", "address", "12 High St, Leeds, LS1 4AB", OK),
        ("12 High Street\nLeeds", "address", "21 High Street, Leeds", FAULT),
        ("Call (020) 7946 0958.", "phone", "+44 20 7946 0958", OK),
        ("Call (020) 7946 0958.", "phone", "020 7946 0985", FAULT),
        ("Write to Ines.Okafor@example.com.", "email", "ines.okafor@example.com", OK),
        ("Ines Okafor, example.com", "email", "ines.okafor@example.com", FAULT),
        ("See example.com/a", "website", "https://www.example.com/a", OK),
        ("Order AB-1042-X", "order_id", "AB1042X", OK),
        ("Order AB-1042-X", "order_id", "AB-1024-X", FAULT),
        ("Vendor: Initech\nCustomer: Globex", "vendor", "Globex", FAULT),
        ("Vendor: Initech Customer: Globex", "vendor", "Initech", OK),
        ("CASE-71: it fails on floor 2", "case_id", "2", DOUBT),
        ("She lives in NYC", "city", "New York", DOUBT),
        (EMAIL, "title", "Monthly Supplies Bill", DOUBT),
        (EMAIL, "currency", "EUR", FAULT),
        ("Total $42 CAD", "currency", "USD", FAULT),
        ("Total $42 CAD", "currency", "CAD", OK),
        ("Total 42 euros", "currency", "EUR", OK),
        ("Total 42, paid in London", "currency", "GBP", OK),
    ],
)
def test_text(text, name, value, expected):
    assert verdict(text, {name: value}) == expected


@pytest.mark.parametrize(
    ("text", "name", "value", "expected"),
    [
        *((EMAIL, "total_cents", number, FAULT) for number in (42, 420, 4201, 420000, 2026, 202600, 100, 0)),
        (EMAIL, "total", 42, OK),
        (EMAIL, "total", 4200, FAULT),
        (EMAIL, "total", 2026, FAULT),
        (EMAIL, "totalCents", 4200.0, OK),
        ("Order 42: $42.00", "total_cents", 42, FAULT),
        ("It costs 99 cents", "price_cents", 99, OK),
        ("It costs $19.99", "price_cents", 1999, OK),
        ("forty-two dollars and fifty cents", "total_cents", 4250, OK),
        ("Summe: 1.234,50 €", "total_cents", 123450, OK),
        ("Summe: 1.200 €", "total", 1200, OK),
        ("CHF 1'234.50", "total", 1234.5, OK),
        ("1 234,50 €", "total", 1234.5, OK),
        ("¥4200", "total_cents", 4200, OK),
        ("Total 2026", "total", 2026, OK),
        ("Pay $42 within 30 days", "total", 30, FAULT),
        ("Revenue was $4.2 million", "revenue", 4200000, OK),
        ("Revenue was $4.2 million", "revenue", 4.2, FAULT),
        ("Revenue was $4.2 million", "revenue_millions", 4.2, OK),
        ("Revenue was $4,213,000", "revenue", 4200000, FAULT),
        ("VAT is 20%", "vat_rate", 0.2, OK),
        ("VAT is 20%", "vat_percent", 20, OK),
        ("It takes 2 hours", "duration_minutes", 120, OK),
        ("It takes 2 hours", "duration_minutes", 2, FAULT),
        ("It takes 1 hour 30 minutes", "duration_minutes", 90, OK),
        ("Bake at 200 degrees for 15 minutes", "bake_minutes", 200, FAULT),
        ("It is 89 bucks, or $5 a day", "price", 89, OK),
        ("We sent 12 boxes for $90", "price", 12, FAULT),
        ("It takes half an hour", "duration_minutes", 30, OK),
        ("From 2pm to 3:30pm", "duration_minutes", 90, OK),
        ("It weighs 5 lbs", "weight_kg", 2.27, OK),
        ("It weighs 5 lbs", "weight_kg", 5, FAULT),
        ("It was -5°C", "temperature", 5, DOUBT),
        ("It pays 38k-44k", "salary_max", 44000, OK),
        ("Pens x3", "quantity", 3, OK),
        ("A dozen pens", "quantity", 12, OK),
        ("A laptop", "quantity", 1, OK),
        ("Three pens", "quantity", 4, FAULT),
        ("Shipping is free", "shipping", 0, OK),
        ("Total: 12.50", "tip", 0, OK),
        ("Total: 12.50, with a tip", "tip", 0, FAULT),
        ("Founded in 1998", "founded", 1998, OK),
        (EMAIL, "year", 2026, OK),
        ("3 to 5 June 2026", "nights", 2, OK),
        ("Ann, Bo and I", "guests", 3, DOUBT),
        ("It has 500 staff", "employees", 5000, FAULT),
        ("A pen for $2 and ink for $5.50", "total", 7.5, OK),
        ("3 pens at $2 each", "total_cents", 600, OK),
        (RECEIPT, "total", 42, OK),
        (RECEIPT, "total", 40, FAULT),
        (RECEIPT, "total", 84, FAULT),
        (RECEIPT, "subtotal", 40, OK),
        ("Subtotal $40, amount due $42", "total", 40, FAULT),
        ("The total is $40. Sorry, make that $45.", "total", 45, DOUBT),
        ("880 Cedar Avenue, rent $2,100", "rent", 880, FAULT),
        ("Was $90, price now $70", "price", 90, FAULT),
        ("Was $90, price now $70", "price", 70, OK),
        ("The price was $90, and the tip $7", "price", 90, OK),
        ("Costs rose 4% and staff 9%", "inflation", 9, DOUBT),
        ("A $5 fee, and $90 of goods", "fee", 5, OK),
        ("Total: 3 items for $42", "total", 42, OK),
    ],
)
def test_numbers(text, name, value, expected):
    assert verdict(text, {name: value}) == expected


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        *((EMAIL, day, FAULT) for day in ("2026-01-08", "2025-08-01", "2026-08-02", "2026-08-01T09:00:00Z")),
        (EMAIL, "2026-08-01T00:00:00Z", OK),
        (EMAIL, "1 August 2026", OK),
        ("Due 08/01/2026", "2026-08-01", DOUBT),
        ("Sent 25/07/2026, due 01/08/2026", "2026-08-01", OK),
        ("Sent 25/07/2026, due 01/08/2026", "2026-01-08", FAULT),
        ("Sent 7/25/26, due 8/1/26", "2026-08-01", OK),
        ("Fällig am 01.08.2026", "2026-01-08", FAULT),
        ("Fällig am 3. März 2026", "2026-03-03", OK),
        ("le 1er août 2026", "2026-08-01", OK),
        ("1 de agosto de 2026", "2026-08-01", OK),
        ("2026年8月1日まで", "2026-08-01", OK),
        ("01-Aug-26", "2026-08-01", OK),
        ("June 3-5, 2026", "2026-06-05", OK),
        ("Due Aug 1", "2026-08-01", DOUBT),
        ("Sent 2 July 2026, due Aug 1", "2026-08-01", OK),
        ("Sent 2 July 2026, due Aug 1", "2023-08-01", FAULT),
        ("Dated 2 July 2026, net 30", "2026-08-01", OK),
        ("Dated 2 July 2026, net 30", "2026-08-02", FAULT),
        ("Dated 31 January 2026, to pay in one month", "2026-02-28", OK),
        ("Dated 30 July 2026: pay by Saturday", "2026-08-01", OK),
        ("On Saturday, 1 August 2026", "2026-08-08", FAULT),
        ("Pay tomorrow", "2026-08-01", FAULT),
        (RECEIPT, "2026-07-01", FAULT),
        ("1 Aug 2026 at 2:30 pm", "2026-08-01T14:30:00", OK),
        ("1 Aug 2026 at 2:30 pm", "2026-08-01T02:30:00", FAULT),
        ("1 Aug 2026 at 2:30 pm EST", "2026-08-01T19:30:00Z", DOUBT),
        ("at 2026-08-01T14:30:00Z", "2026-08-01T14:30:00Z", OK),
        ("At 2.30pm for an hour", "15:30", OK),
        ("Vom 02.05.2026, zahlbar in 14 Tagen", "2026-05-16", OK),
        ("From the 1st day of September, 2026 for twelve (12) months", "2027-08-31", OK),
        ("Since Jan 2019", "2019-01", OK),
        ("Since Jan 2019", "2019-02", FAULT),
        ("Since 2016", "2016-01-01", DOUBT),
        ("From 3-5pm", "15:00", OK),
        ("At 9am for 45 minutes", "09:45", OK),
    ],
)
def test_dates_and_times(text, value, expected):
    assert verdict(text, {"due_date": value}) == expected


def test_what_is_derived_by_nature_is_not_rejected_and_not_claimed_as_found():
    derived = {
        "category": "Office Supplies",
        "categoryName": "Office Supplies",
        "summary": "A bill for 1 order.",
        "tags": ["Accounts Payable", "b2b"],
        "payment_status": "Not Yet Paid",
        "country": "United States",
        "feel": "businesslike and short",
        "item_count": 7,
        "number_of_pages": 3,
        "total_items": 4,
        "confidence": 0.93,
        "is_paid": False,
        "size": "Very Small",
        "stars": 4,
        "bucket": "Petty Cash",
    }
    described = {"size": {"enum": ["Very Small"]}, "stars": {"minimum": 1, "maximum": 5}}
    described["bucket"] = {"description": "Classify the expense."}
    schema = {"properties": {name: described.get(name, {}) for name in [*derived, "vendor"]}}
    reading = schema_check(
        derived | {"vendor": "Initech Supply Co", "extra": "Made Up"}, schema, source=EMAIL, rules_only=True
    )
    assert not reading.findings
    assert reading.details["found_in_input"] == {"/vendor": [13, 30]}
    assert {"/summary", "/tags/1", "/extra"} <= set(reading.details["not_looked_up"])


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("Ana Ruiz: Small Grids", {"title": "Ana Ruiz: Small Grids", "authors": ["Ana Ruiz"]}, DOUBT),
        ("From Oslo to Cork", {"origin": "Oslo", "destination": "Oslo"}, DOUBT),
        ("Between 40 and 50", {"low": 40, "high": 40}, DOUBT),
        ("Parcel AB12 weighs 7 kg", {"parcel_id": "7", "weight_kg": 7}, FAULT),
        ("It is $40", {"subtotal": 40, "total": 40}, OK),
        ("On 1 August 2026", {"start": "2026-08-01", "end": "2026-08-01"}, OK),
        ("Ana Ruiz, ana@tern.example", {"name": "Ana Ruiz", "last_name": "Ruiz", "email": "ana@tern.example"}, OK),
        ("2 Mill Lane, LS1 4AB", {"address": "2 Mill Lane, LS1 4AB", "postcode": "LS1 4AB"}, OK),
    ],
)
def test_fields_that_rest_on_the_same_words(text, value, expected):
    assert verdict(text, value) == expected


def test_a_total_may_follow_from_the_lines():
    line = {"type": "object", "properties": {"quantity": {}, "price": {}, "amount": {}}}
    order = {"lines": [{"quantity": 3, "price": 2.5, "amount": 7.5}, {"quantity": 2, "price": 4, "amount": 8}]}
    text = "3 pens at $2.50 and 2 pads at $4"
    assert verdict(text, order | {"total": 15.5}, lines={"items": line}) == OK
    assert verdict(text, order | {"total": 16}, lines={"items": line}) == FAULT


def test_the_message_says_how_to_put_it_right():
    reading = schema_check(
        RIGHT | {"total_cents": 42, "due_date": "2026-01-08"}, Invoice, source=EMAIL, rules_only=True
    )
    assert reading.violations == [
        'total_cents: must be 4200, which is the input\'s "$42.00" in cents',
        'due_date: has day and month swapped; the input\'s "Aug 1 2026" is 2026-08-01',
    ]


def test_the_contract_can_say_which_fields_are_looked_up():
    class Marked(BaseModel):
        vendor: str = Field(json_schema_extra={"x-grounded": False})
        summary: str = Field(json_schema_extra={"x-grounded": True})

    short = {
        "outputs": {"vendor": {"type": "string", "grounded": False}, "summary": {"type": "string", "grounded": True}}
    }
    answer = {"vendor": "Globex", "summary": "a bill"}

    def faulted(terms, **settings):
        run = contract(terms, model=lambda _: answer, max_repairs=0, rules_only=True, **settings).run(EMAIL)
        return [finding.at for finding in run.final.findings]

    assert faulted(Marked) == faulted(short) == ["/summary"]
    assert faulted(Marked, grounded=["vendor"]) == ["/vendor"]
    assert faulted(Marked, grounded=False) == []
    with pytest.raises(UsageError, match="Choose from: vendor, summary"):
        faulted(Marked, grounded=["vendr"])


def test_instructions_may_say_what_day_it_is_and_are_no_evidence():
    terms = {"outputs": {"vendor": "string", "due": "date"}}
    answer = {"vendor": "Globex", "due": "2026-08-01"}
    loop = contract(terms, model=lambda _: answer, instructions="Today is 31 July 2026. We are Globex.")
    assert [finding.at for finding in loop.run("Pay Initech tomorrow").final.findings] == ["/vendor"]


PIECES = RECEIPT.split(" ") + re.findall(r"\S+", "0 9999 1e9 ٣ 3-5 / . , pm net weeks ago each Friday 29 Feb EST")
NAMES = ["total_cents", "due_date", "vendor", "age", "days", "weight_kg", "currency", "phone", "product", "", "é"]
VALUES = st.sampled_from(["9999-12-31", "0001-01-01T23:30:00Z", "2026-02-30", "25:61", "+1 555 0100", "USD", "a@b.c"])


@given(
    st.lists(st.sampled_from(PIECES), max_size=30),
    st.dictionaries(st.sampled_from(NAMES), VALUES | st.text() | st.integers() | st.floats(-1e300, 1e300), min_size=1),
)
def test_every_finding_names_a_field_of_the_answer(pieces, answer):
    reading = schema_check(answer, {"type": "object"}, source=" ".join(pieces), rules_only=True)
    assert {finding.at for finding in reading.findings} <= {f"/{name}" for name in answer}


@pytest.mark.parametrize("vendor", ["...", "-", "Invoice from Hooli Ltd"])
def test_a_filler_or_a_heading_is_no_name(vendor):
    reading = schema_check({"vendor": vendor}, {"outputs": {"vendor": "string"}}, source="Invoice from Hooli Ltd, $5")
    assert [finding.rule for finding in reading.findings] == ["ungrounded-value"]


@pytest.mark.parametrize(("due", "rules"), [("2026-01-02", ["doubtful-value"]), ("2026-02-01", [])])
def test_the_day_of_issue_is_a_doubtful_due_date(due, rules):
    reading = schema_check({"due_date": due}, {"outputs": {"due_date": "date"}}, source="Issued 2 Jan 2026, net 30.")
    assert [finding.rule for finding in reading.findings] == rules
