"""The typed changes that a Reviewer may ask for."""

import json
from dataclasses import dataclass
from typing import Literal

from corrigo.jobs.datamodel.model import Relationship

Action = Literal["extract", "merge", "move", "rename", "key", "link", "drop", "split", "role"]


class Refused(Exception):
    """A change cannot be made. The message says why."""


@dataclass(frozen=True)
class Change:
    """
    | action  | subject                         | target              | columns       | key         | cardinality  |
    |---------|---------------------------------|---------------------|---------------|-------------|--------------|
    | extract | the entity to link it from      | a new entity        | its own       | its key     | of that link |
    | merge   | an entity                       | another             |               |             |              |
    | move    |                                 | entity, link        | to move       |             |              |
    | rename  | entity, relationship, attribute | the new name        |               |             |              |
    | key     | an entity                       |                     |               | its key     |              |
    | link    | an entity                       | another             | a foreign key | a second    | yes          |
    | drop    | a relationship, a term, or none |                     | to drop       |             |              |
    | split   |                                 | a new entity        | one of lists  |             |              |
    | role    | an entity                       | what kind it is of  |               |             |              |
    """

    action: Action
    subject: str = ""
    target: str = ""
    columns: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    cardinality: str = ""
    why: str = ""
    table: str = ""
    """Where the columns are, if there are several tables."""
    separator: str = ""
    properties: tuple[str, ...] = ()
    """The other columns of a table that `link` makes a relationship of. Its `key` then leads to the subject."""

    def __str__(self) -> str:
        prefix = f"{self.table}." if self.table else ""
        columns, key = (", ".join(prefix + name for name in names) for names in (self.columns, self.key))
        by = (f" by {columns}" if columns else "") + (f" from {key}" if key else "")
        return {
            "extract": f"extract {self.target}: {columns}" + (f" key {key}" if self.key != self.columns[:1] else ""),
            "merge": f"merge {self.subject} into {self.target}",
            "move": f"move {columns} to {self.target}",
            "rename": f"rename {self.subject} to {self.target}",
            "key": f"key {self.subject}: {key}",
            "link": f"link {self.subject} to {self.target}{by} {self.cardinality}".strip(),
            "split": f"split {columns} into {self.target} by {json.dumps(self.separator, ensure_ascii=False)}",
            "role": f"role {self.subject} of {self.target}",
            "drop": f"drop {self.subject or columns}",
        }[self.action]


def address(relationship: Relationship) -> str:
    """What a change calls a relationship whose name is not its own."""
    return f"{relationship.source}.{relationship.name}.{relationship.target}"
