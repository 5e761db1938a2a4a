import pytest
from support.cli import corrigo
from support.tables import messages, read

from corrigo.jobs.datamodel import datamodel
from corrigo.jobs.datamodel.data.loading import load


def saved(tmp_path, **columns):
    lines = [",".join(cells) for cells in zip(*([name, *cells] for name, cells in columns.items()), strict=True)]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    return tmp_path / "t.csv"


@pytest.mark.parametrize(
    ("cells", "beside", "is_blank"),
    [
        (["NA", "3", "4.5"], "7", True),
        (["NA", "2024-01-02", "2024-01-03"], "7", True),
        (["-", "3", "4"], "7", True),
        (["None", "3", "4"], "7", True),
        (["NA", "EMEA", "Japan"], "7", False),
        (["NA", "DE", "FR"], "NA", False),
        (["NA", "Europe", "Asia"], "7", False),
        (["NA", "Pale ale", "Stout"], "NA", True),
        (["None", "Minor", "Severe"], "None", False),
        (["Null", "Smith", "Jones"], "7", False),
        (["NULL", "SMITH", "JONES"], "7", False),
        (["NULL", "SMITH", "JONES"], "NULL", True),
        (["NULL", "Leeds", "York"], "7", True),
        (["nan", "roti", "paratha"], "7", False),
        (["\\N", "AB", "CD"], "7", True),
    ],
)
def test_a_word_is_blank_only_where_the_other_values_make_it_plain(tmp_path, cells, beside, is_blank):
    (dataset,) = load([saved(tmp_path, id=["1", "2", "3"], value=cells, other=["5", beside, "6"])])
    assert dataset.table.columns["value"].text(0) == ("" if is_blank else cells[0])


def test_na_among_hundreds_of_names_is_blank(tmp_path):
    names = [f"{a}{b}ley" for a in "BCDFGHLMNPRST" for b in ("a", "e", "i", "o", "u", "ar", "en", "il", "or")]
    (dataset,) = load([saved(tmp_path, id=map(str, range(len(names) + 1)), artist=["NA", *names])])
    assert dataset.table.columns["artist"].text(0) == ""


def test_the_run_says_what_it_took_for_blank(tmp_path):
    run = datamodel(saved(tmp_path, zone=["NA", "EMEA", "NA"], size=["NA", "2", "NA"], cost=["1", "NA", "3"])).run()
    (said,) = messages(run.final, "taken-for-blank")
    assert said.startswith("'NA' was taken for a blank in 3 cells of 'size', 'cost'.")


@pytest.mark.parametrize(
    ("given", "row"),
    [
        ([], ["NA", "", "tbc"]),
        ([""], ["NA", "NA", "tbc"]),
        (["NA"], ["", "", "tbc"]),
        (["tbc"], ["NA", "NA", ""]),
        (["state=tbc"], ["NA", "", ""]),
        (["size=", "zone=NA"], ["", "NA", "tbc"]),
    ],
)
def test_the_user_overrules_the_guess(tmp_path, given, row):
    path = saved(tmp_path, zone=["NA", "EMEA"], size=["NA", "2"], state=["tbc", "open"])
    assert corrigo("datamodel", path, "--out", tmp_path, *(f"--blank={each}" for each in given)).code == 0
    assert list(read(tmp_path / "load.rows.csv")[0].values()) == row


def test_a_column_that_is_not_there(tmp_path):
    result = corrigo("datamodel", saved(tmp_path, a=["1"], b=["2"]), "--blank", "c=NA")
    assert (result.code, "names no column" in result.err) == (2, True)
