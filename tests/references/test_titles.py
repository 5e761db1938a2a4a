"""Which words of an entry are its title, and when they differ from the record's."""

import pytest
from support.lookup_servers import Answer

from corrigo.core.edits import apply_fixes
from corrigo.jobs.references import check_references

TITLE = "Tumour growth in β-cells of older mice"
INVENTED = "Coffee intake and memory among night workers"
STYLES = [
    "Lee, A., & Müller, B. (2020). {}. Water Research, 3(2), 11-19.",
    "Lee AB, Müller B (2020) {}. Water Res 3(2): e11.",
    "Lee, A. and Müller, B. (2020) '{}', Water Research, 3(2), pp. 11–19.",
    "Lee, A. et al. (2020) ‘{}’, Water Research, 3(2), pp. 11–19.",
    "Lee A and Müller B (2020) {}, Water Research, 3(2), pp. 11–19.",
    "Lee, A., Müller, B., 2020. {}. Water Res. 3, 11–19.",
    "Lee, A., Müller, B.: {}. Water Res. 3, 11–19 (2020).",
    "Lee AB, Müller B: {}. Water Res 2020, 3:11-19.",
    "LEE, Ann, « {} », Water Research, vol. 3, 2020, p. 11-19.",
]
UNMARKED = [
    "A. Lee, B. Müller, {}, Water Res. 3 (2020) 11–19.",
    "Lee A and Müller B 2020 {} Water Res. 3 11",
]


def listing(entry):
    return f"It is so [1].\n\n## References\n\n[1] {entry}\n"


def findings(entry):
    return check_references(listing(entry), online=True).final.findings


def severities(entry):
    return [finding.severity for finding in findings(f"{entry} doi:10.1000/a")]


@pytest.fixture
def register(internet):
    def add(title=TITLE, authors=("Lee", "Müller")):
        internet.crossref.add("10.1000/a", title, authors=authors, year=2020, **{"container-title": ["Water Research"]})

    return add


@pytest.mark.parametrize(
    "entry",
    [
        "Lee, A. J. et al. BMJ 372, n71 (2020).",
        "Lee, A. J. et al. Water Research, e1004 (2020).",
        "Open Water Collaboration. Science 349, aac4716 (2020).",
        "A. Lee et al. (River Scientific Collaboration and Delta Collaboration), Phys. Rev. Lett. 116, 061102 (2020),",
        "Lee AP, Müller SJ, et al; C4591001 Clinical Trial Group. N Engl J Med. 2020;383(27):2603-2615.",
        "Lee AP, et al. Northern Islet Study Investigators. Water Res. 2020;3:11.",
        "A. Lee, B. Müller, in Methods of Islet Biology, edited by N. Navab et al. (Springer, Cham, 2020), pp. 2–9.",
        "Lee A, Müller B. Okafor CD, editor. Water Res. 2020;3:11.",
        "Lee A, Mueller B. Water Res. 2020;3:11. Oxford: Pergamon Scientific Press.",
        "Lee, Ann; Müller, Bernd 2020: bioRxiv.",
        "Lee et al. (2020), the second mouse paper.",
        "Lee et al. (2020): The classic account of the assay.",
        "**Lee & Müller (2020)** — introduces loss aversion and reference dependence.",
        "Lee, A. (2020). Tumor growth in beta-cells of older mice.",
        "Lee, A. (2020). Tumour growth in β cells of older mice: a cohort study of three strains.",
        f"Lee, A. (2020). Tumorwachstum bei älteren Mäusen [{TITLE}]. Water Research, 3, 11.",
        f"Lee, A. (2020). {TITLE} [Data set]. Water Research, 3, 11.",
    ],
)
def test_words_that_are_no_other_title_raise_nothing(register, entry):
    register()
    assert severities(entry) == []


@pytest.mark.parametrize(
    ("title", "entry"),
    [
        (TITLE, "Lee and Müller (2020). Shows why the usual assay fails."),
        ("Amostragem por saturação em pesquisas", "Lee A. Saturation sampling in research. Water Res. 2020;3:11."),
        ("Le champ scientifique", "Lee, A. (2020). The field of science. Water Research, 3, 11."),
        (TITLE, "Lee, A. (2020). Crecimiento de tumores en ratones viejos. Water Research, 3, 11."),
    ],
)
def test_what_may_be_a_remark_or_a_translation_is_only_a_warning(register, title, entry):
    register(title)
    assert severities(entry) == ["warning"]


@pytest.mark.parametrize("style", [*STYLES, *UNMARKED])
def test_in_each_style_the_true_title_passes_and_an_invented_one_does_not(register, style):
    register()
    assert severities(style.format(TITLE)) == []
    assert severities(style.format(f"{TITLE} fed on coffee")) == ["warning"]
    assert severities(style.format(INVENTED)) == ["warning" if style == UNMARKED[0] else "error"]


@pytest.mark.parametrize(
    ("title", "cited", "lacking"),
    [
        ("Deep learning", "Deep learning for crop yields in Africa", "crop, yields, Africa"),
        ("Deep learning", "Federated deep learning", "Federated"),
        ("Deep learning", "Deep learning, drought and famine", "drought, famine"),
        ("Deep learning", "Deep Learning for Water", "Water"),
        ("Deep Residual Learning for Image Recognition", "Deep Residual Learning for Speech Recognition", "Speech"),
        ("ImageNet: a large image database", "ImageNet: a large video database", "video"),
        ("ImageNet: a large image database of birds", "FinchNet: a large image database of birds", "FinchNet"),
        ("Supervised learning of bird song", "Unsupervised learning of bird song", "Unsupervised"),
        ("Coffee does improve memory", "Coffee does not improve memory", "not"),
        ("The PRISMA 2020 statement for reviews", "The PRISMA 2031 statement for reviews", "2031"),
    ],
)
def test_a_title_that_extends_or_alters_the_true_one_is_a_warning(register, title, cited, lacking):
    register(title)
    (finding,) = findings(f"{STYLES[0].format(cited)} doi:10.1000/a")
    assert finding.severity == "warning" and finding.message.endswith(f"lacks: {lacking}.")


@pytest.mark.parametrize("style", [*STYLES, *UNMARKED])
def test_in_each_style_a_real_work_is_found_by_its_title_and_its_wrong_doi_corrected(register, style):
    register()
    entry = style.format(TITLE)
    assert check_references(listing(entry), online=True).status == "passed"
    (finding,) = findings(f"{entry} doi:10.1000/wrong")
    assert apply_fixes(listing(f"{entry} doi:10.1000/wrong"), [finding.fix])[0] == listing(f"{entry} doi:10.1000/a")


def test_a_record_that_has_lost_its_accents_still_matches(register):
    register("\ufffdber alte S\ufffdtze I", ["G\ufffddel"])
    assert severities("Gödel, K.: Über alte Sätze I. Water Res. 38, 173–198 (2020).") == []


def test_a_group_may_be_named_after_the_title(register):
    register("The Islet Atlas")
    assert severities("Lee A, Islet Atlas Meeting Participants. The Islet Atlas. Water Res. 2020;3:11.") == []


def test_a_longer_title_by_other_authors_is_another_work(register):
    register("Deep learning", ["Okafor"])
    assert severities(STYLES[0].format("Deep learning for crop yields in Africa")) == ["error"]


def test_a_title_that_only_resembles_a_real_one_is_not_given_its_doi(register):
    register(f"{TITLE} from three northern breeding colonies kept indoors")
    (finding,) = findings(
        STYLES[0].format(f"{TITLE} from three southern breeding colonies kept indoors") + " doi:10.1000/wrong"
    )
    assert "10.1000/a" not in finding.message


def test_a_reference_is_not_removed_while_the_search_for_its_title_fails(internet, register):
    register()
    internet.crossref.script = [Answer("Resource not found.", 404, "text/plain"), *[Answer(status=503)] * 9]
    (finding,) = findings(f"{STYLES[0].format(TITLE)} doi:10.1000/wrong")
    assert (finding.rule, finding.fix) == ("missing-reference", None)
