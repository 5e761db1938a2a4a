"""YAML, from the parser's events. No tag is constructed, and an alias repeats only a single value."""

import yaml

from corrigo.documents.formats.trees.branches import VALUES, Branch, NotATree
from corrigo.documents.json_values import NESTING

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_LONGEST_ALIAS = 200


def parse(text: str, name: str) -> list[Branch]:
    try:
        return _parse(text, name)
    except (yaml.YAMLError, UnicodeError) as error:
        raise NotATree from error


def _parse(text: str, name: str) -> list[Branch]:
    top = Branch("", 0, 0, is_list=True)
    stack, anchors = [top], dict[str, str]()
    key: Branch | None = None
    for count, event in enumerate(yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))):
        if isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
        if not isinstance(event, yaml.NodeEvent) or not (event.start_mark and event.end_mark):
            continue
        VALUES.enforce(count, name)
        branch = Branch("", event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.ScalarEvent):
            branch.value = event.value
            if event.anchor and len(event.value) <= _LONGEST_ALIAS:
                anchors[event.anchor] = event.value
        elif isinstance(event, yaml.AliasEvent):
            branch.value = anchors.get(event.anchor or "", f"as in {event.anchor}")
        if not stack[-1].is_list and key is None:
            if isinstance(event, yaml.CollectionStartEvent):  # As `{{ name }}` in a template is.
                raise NotATree
            key = branch
            continue
        if key:
            branch.key, branch.start, key = str(key.value), key.start, None
        stack[-1].children.append(branch)
        if isinstance(event, yaml.ScalarEvent) and not event.style:
            branch.value = _WORDS.get(event.value.lower(), event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            branch.is_list, branch.value = isinstance(event, yaml.SequenceStartEvent), []
            stack.append(branch)
            NESTING.enforce(len(stack), name)
    return top.children
