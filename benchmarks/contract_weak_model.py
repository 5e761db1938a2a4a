"""How many extractions are valid and right before and after the loop, against a real server.

    llama-server -m smollm2-360m-q8.gguf --port 8080
    python benchmarks/contract_weak_model.py --base-url http://127.0.0.1:8080/v1

Without --base-url, it replays the replies that SmolLM2-135M-Instruct gave, which are in contract_weak_replies.jsonl.

The tasks are invented and model-labelled. "Right" means that every field with a label has it, apart from case and
final punctuation. A field without one, such as a summary, is not judged.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import yaml

from corrigo.jobs.contract import contract, schema_check
from corrigo.models.chat import Reply, chat_model


def matches(value, label):
    """A label may be `{any_of: [...]}`."""
    if isinstance(label, dict) and "any_of" in label:
        return any(matches(value, one) for one in label["any_of"])
    if isinstance(label, dict):
        return isinstance(value, dict) and all(matches(value.get(key), one) for key, one in label.items())
    if isinstance(label, list):
        return isinstance(value, list) and len(value) == len(label) and all(map(matches, value, label))
    if isinstance(label, str):
        return isinstance(value, str) and value.casefold().strip(" .#") == label.casefold()
    return value == label


def outcomes(run, terms, label):
    first = schema_check(run.rounds[0].draft, terms)
    right = matches(run.value, label)
    doubted = any(finding.severity == "warning" for finding in run.final.findings)
    return {
        "before: valid": first.ok,
        "before: valid and right": first.ok and matches(first.value, label),
        "before: valid and wrong": first.ok and not matches(first.value, label),
        "after: valid": run.value is not None and schema_check(run.value, terms).ok,
        "after: passed and right": run.status == "passed" and right,
        "after: passed and wrong, with a warning": run.status == "passed" and not right and doubted,
        "after: passed and wrong, silently": run.status == "passed" and not right and not doubted,
        "after: failed and wrong": run.status != "passed" and not right,
        "after: failed though right": run.status != "passed" and right,
        "calls": run.usage.model_calls,
    }


def replaying(drafts):
    """The last reply stands for any that were not asked for at the time."""
    replies = [Reply(one) if isinstance(one, str) else Reply(one["text"], stop=one["stop"]) for one in drafts]
    return lambda prompt: replies.pop(0) if len(replies) > 1 else replies[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--base-url")
    parser.add_argument("--model", default="openai:smollm2")
    parser.add_argument("--tasks", type=Path, default=Path(__file__).with_name("contract_tasks.yaml"))
    parser.add_argument("--unconstrained", action="store_true", help="do not let the server enforce the schema")
    parser.add_argument("--runs", type=Path, help="write each run's record to this file")
    arguments = parser.parse_args()
    options = {"temperature": 0} | ({"response_format": {"type": "text"}} if arguments.unconstrained else {})
    kept = map(json.loads, Path(__file__).with_name("contract_weak_replies.jsonl").read_text("utf-8").splitlines())
    served = arguments.base_url and chat_model(
        arguments.model, base_url=arguments.base_url, options=options, max_tokens=160, timeout=600
    )
    totals, runs = Counter(), []
    for group in yaml.safe_load(arguments.tasks.read_bytes()):
        terms = {"outputs": group["outputs"]}
        for task in group["tasks"]:
            runs.append(contract(terms, model=served or replaying(next(kept))).run(task["text"]))
            found = outcomes(runs[-1], terms, task["right"])
            totals.update({name: int(count) for name, count in found.items()})
            print([name for name in found if found[name]][-2], json.dumps(runs[-1].value), flush=True)
    if arguments.runs:
        arguments.runs.write_text("".join(f"{run.to_json()}\n" for run in runs), encoding="utf-8")
    for name, count in totals.items():
        print(f"{name:42}{count:4}" + ("" if name == "calls" else f"{count / len(runs):6.0%}"))


if __name__ == "__main__":
    main()
