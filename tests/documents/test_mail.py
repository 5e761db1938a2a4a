import pytest
from support.office_files import mail, workbook
from support.reading import doubts, placed, read, texts

from corrigo import facts
from corrigo.core.errors import UsageError
from corrigo.testing import ScriptedJudge

FROM = "from Zoë Adler, 2024-03-04"


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
def test_a_mail_is_decoded_and_knows_its_sender_and_day(encoding):
    data = bytes(mail("The dam cost €4 million.", encoding=encoding, Subject="Re: Größe"))
    assert placed(data, ".eml") == [
        (FROM, "From: Zoë Adler <zoe@dams.test>; Date: 2024-03-04; Subject: Re: Größe"),
        (FROM, "The dam cost €4 million."),
    ]
    assert read(data, ".eml").passages[1].setting.text == "Größe > 2024-03-04 > Zoë Adler"


def test_of_two_alternatives_the_one_that_is_shown_is_read():
    html = "<p>It is <s>80</s> 90 m tall.</p><table><tr><th>Dam<th>Cost<tr><td>Harlow<td>$4</table>"
    assert texts(bytes(mail("It is 80 90 m tall.", html=html)), ".eml")[1:] == [
        "It is 90 m tall.",
        "Dam: Harlow; Cost: $4",
    ]


def test_attachments_are_read_in_their_own_formats_or_named():
    book = workbook(Dams=[["Dam", "Height"], ["Harlow", 90]])
    earlier = mail("It opened in 1961.", From="Ann Lee <ann@dams.test>")
    attached = [("dams.xlsx", book), ("", earlier), ("broken.pdf", b"%PDF-1.4"), ("run.exe", b"MZ")]
    data = bytes(mail("See these.", attachments=attached))
    found = placed(data, ".eml")
    assert (f"{FROM}, dams.xlsx, Dams!A2:B2", "Dam: Harlow; Height: 90") in found
    assert (f"{FROM}, attached message, from Ann Lee, 2024-03-04", "It opened in 1961.") in found
    source = read(data, ".eml")
    assert [
        (each.expected, each.reason.count("broken.pdf"), each.reason.count("run.exe")) for each in source.unread
    ] == [
        (False, 1, 0),
        (True, 0, 1),
    ]
    assert source.quote(source.passages[-1]).text == "It opened in 1961."


def test_a_mailbox_numbers_its_messages():
    first, second = (bytes(mail(text, encoding="7bit")) for text in ("It is red.", ">From there it is 5 km."))
    data = b"".join(b"From zoe@dams.test Mon Mar  4 09:30:00 2024\n" + each + b"\n" for each in (first, second))
    assert placed(data, ".mbox")[1::2] == [
        (f"message 1, {FROM}", "It is red."),
        (f"message 2, {FROM}", "From there it is 5 km."),
    ]


@pytest.mark.parametrize(
    "earlier",
    [
        "On Fri, 1 Mar 2024, Ann Lee wrote:\n> It is 80 m tall.",
        "From: Ann Lee\nSent: Friday\n\nIt is 80 m tall.",
        "-----Original Message-----\n\nIt is 80 m tall.",
    ],
)
def test_what_a_reply_repeats_backs_no_edit(earlier):
    found = doubts(bytes(mail(f"No, it is 90 m tall.\n\n{earlier}")), ".eml")
    assert "It is 80 m tall." in found
    assert "No, it is 90 m tall." not in found


def test_quoted_words_stand_under_their_own_writer():
    thread = (
        "It is 90 m tall.\n\nOn Fri, 1 Mar 2024 at 9:15 AM, Ann Lee <ann@dams.test> wrote:\n> It is 80 m tall.\n>\n"
        "> On 28 Feb 2024, Bo Chen wrote:\n> > It is 70 m tall.\n\nIt is red."
    )
    source = read(bytes(mail(thread)), ".eml")
    found = {each.text: (each.place, each.setting.speaker) for each in source.passages}
    assert found["It is 80 m tall."] == (f"{FROM}, quoting Ann Lee", "Ann Lee")
    assert found["It is 70 m tall."] == (f"{FROM}, quoting Bo Chen", "Bo Chen")
    assert found["It is 90 m tall."] == found["It is red."] == (FROM, "Zoë Adler")


@pytest.mark.parametrize(
    ("claim", "rules"),
    [
        ("The dam is 80 m tall.", ["doubtful-evidence"]),
        ("The gates are made of oak.", ["doubtful-evidence"]),
        ("The dam is 90 m tall.", []),
        ("The dam opened in 1961.", []),
    ],
)
def test_a_claim_that_only_quoted_mail_backs_gets_a_warning(claim, rules, tmp_path):
    reply = "The dam opened in 1961. The dam is 90 m tall.\n\nOn 1 Mar 2024, Ann Lee wrote:\n"
    quoted = "> The dam opened in 1961. The dam is 80 m tall. The gates are made of oak."
    (tmp_path / "reply.eml").write_bytes(bytes(mail(reply + quoted)))
    for _ in ("read", "from the cache"):
        run = facts([tmp_path / "reply.eml"], judges=[ScriptedJudge(otherwise="supported")]).run(claim)
        assert [finding.rule for finding in run.final.findings] == rules


def test_mails_inside_mails_have_a_limit():
    message = mail("It is red.")
    for _ in range(12):
        message = mail("See this.", attachments=[("", message)])
    with pytest.raises(UsageError, match="more than 20 levels of attachments"):
        read(bytes(message), ".eml")


def test_too_many_parts_are_refused():
    with pytest.raises(UsageError, match="more than 100,000 messages and parts"):
        read(b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\n" * 600_000, ".eml")


@pytest.mark.parametrize(
    ("data", "problem"),
    [(b"Just some words.", "is not a mail"), (b"Content-Type: application/pkcs7-mime\n\nAAAA", "is encrypted")],
)
def test_what_cannot_be_read_gets_one_line(data, problem):
    with pytest.raises(UsageError, match=problem):
        read(data, ".eml")
