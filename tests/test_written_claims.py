"""The training claims parse, and a second labelling neither sees the first nor spoils the files."""

import runpy
from pathlib import Path
from types import SimpleNamespace

written = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "training" / "written_claims.py")))


def test_the_folder_parses_and_every_mark_lies_in_its_sentence():
    rows = written.rows()
    assert {row["genre"] for row in rows} > written.HELD_OUT
    assert len({row["id"] for row in rows}) == len(rows)
    for row in rows:
        assert bool(row["spans"]) == (row["label"] == "unsupported"), row["text"]
        assert all(0 <= start < end <= len(row["text"]) for start, end in row["spans"]), row["text"]
        assert row.get("fix") != row["text"]


def test_a_second_labelling_is_blind_and_drops_what_it_disputes(tmp_path):
    path = tmp_path / "mail" / "dam.md"
    path.parent.mkdir()
    kept = "Ana opened it in May.\n=== claims ===\nS copy | Ana opened it.\n"
    false = " subject @The dam | [[Bo=>Ana]] opened it[[, alone=>]].\n"
    path.write_text(f"{kept}C{false}N opinion | May is best.\n", "utf-8")
    claims = written.read(tmp_path)
    row = claims[1].row()
    assert ([row["text"][start:end] for start, end in row["spans"]], row["fix"]) == (["Bo", "alone"], "Ana opened it.")
    assert f"{claims[1].id} (The dam) Bo opened it, alone." in written.blind(claims).splitlines()
    written.drop(claims, {claim.id: letter for claim, letter in zip(claims, "SUS", strict=True)})
    assert path.read_text("utf-8") == f"{kept}F{false}"
