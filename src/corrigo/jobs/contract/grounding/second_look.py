"""Which values the local model reads after the rules. It is loaded only if there are any."""

from dataclasses import replace

from corrigo.core.waiting import all_of, call
from corrigo.jobs.contract.grounding.answer import PROSE, Answer
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.labels import is_settled
from corrigo.jobs.contract.grounding.lookup import Lookup, Result
from corrigo.jobs.contract.grounding.meaning import Reader, swapped
from corrigo.jobs.contract.grounding.omissions import candidates
from corrigo.jobs.contract.grounding.rows import is_in_table
from corrigo.models.nli import model
from corrigo.models.nli.convert import PUBLISHED
from corrigo.models.runtime import on_core

MOST_READ = 200
"""Each takes about a tenth of a second. The others stay as the rules left them, and the doubtful ones go first."""
_MOST_EMPTY = 20
_MOST_PROSE = 50


async def read_on(answer: Answer) -> None:
    """Raises `ModelError`, with no doubt or fault changed, if the model cannot be had."""
    asked = await call(_open_values, answer)
    prose = [entry for entry, lookup in answer.results.values() if lookup is PROSE][:_MOST_PROSE]
    noticed = {omission.steps for omission in answer.omissions}
    empty = [
        one for one in answer.empty if one.row is None and one.steps not in noticed and candidates(one, answer.index)
    ]
    if not answer.index.text.strip() or not (
        asked or prose or empty or any(omission.of_list for omission in answer.omissions)
    ):
        return
    await call(model.load, PUBLISHED)
    reader = Reader(answer.index, answer.taken())
    lookups = await all_of(on_core(reader.weigh, entry, lookup, answer.row(entry)) for entry, lookup in asked)
    read = [(entry, lookup) for (entry, _), lookup in zip(asked, lookups, strict=True)]
    answer.revise([*read, *swapped(read)])
    rightly = await all_of(on_core(reader.is_left_out_rightly, one) for one in answer.omissions[:_MOST_EMPTY])
    answer.omissions[:_MOST_EMPTY] = [
        one for one, is_right in zip(answer.omissions, rightly, strict=False) if not is_right
    ]
    answer.omissions += filter(None, await all_of(on_core(reader.omission, entry) for entry in empty[:_MOST_EMPTY]))
    if prose:
        from corrigo.jobs.contract.grounding.prose import check_prose

        answer.revise([(entry, await check_prose(entry, answer.index)) for entry in prose])


def _open_values(answer: Answer) -> list[Result]:
    """Those that the layout of the input settles are marked as confirmed."""
    asked = []
    for entry, lookup in list(answer.results.values()):
        if (lookup.fault and lookup.question != "absent") or lookup.confirmed or not (lookup.found or lookup.question):
            continue
        if lookup.stands and not lookup.question and _is_plain(entry, lookup, answer):
            answer.revise([(entry, replace(lookup, confirmed=True))])
        elif not lookup.worked_out or len(lookup.others) > 1:
            asked.append((entry, lookup))
    return sorted(asked, key=lambda result: not result[1].doubt)[:MOST_READ]


def _is_plain(entry: Entry, lookup: Lookup, answer: Answer) -> bool:
    """The model reads a table worse than the rules do."""
    row = answer.row(entry)
    return any(is_in_table(row, at) for at in lookup.found) if row else is_settled(entry, lookup, answer.index)
