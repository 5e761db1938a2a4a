"""Loopback stand-ins for the chat providers. They refuse what the real services refuse."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Say:
    """A reply. `stop` is the provider's own word, by default the one for a finished answer."""

    text: str | None
    stop: str | None = None
    refusal: str | None = None
    input_tokens: int | None = None
    delay: float = 0


@dataclass
class Fail:
    """An error in the provider's own shape, or with `body` any answer at all."""

    status: int
    message: str = "It failed."
    type: str = "api_error"
    code: str | None = None
    headers: dict = field(default_factory=dict)
    body: str | None = None


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict
    query: dict = field(default_factory=dict)

    @property
    def api(self):
        if self.path == "/api/chat":
            return "ollama"
        return "anthropic" if re.fullmatch(r"/v1/messages|/model/[^/]+/invoke", self.path) else "openai"

    @property
    def prompt(self):
        system = [self.body["system"]] if "system" in self.body else []
        return "\n\n".join([*system, *(message["content"] for message in self.body["messages"])])


class ChatServer:
    """Serves all APIs. A script's entry is text, data, `Say`, `Fail`, or a function from the prompt to one of them.

    The last entry answers all later requests. Use it in a `with` block, and pass `url` as the base URL.
    `limit_field` is the one that the server takes for a reply's length, if it refuses the other.
    """

    def __init__(self, *script, limit_field=None):
        self.limit_field = limit_field
        self.script, self.requests, self.connections, self.most_at_once = list(script), [], 0, 0
        self._lock, self._open, self._answered = threading.Lock(), 0, 0
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()
        self._server.closed = True

    @property
    def prompts(self):
        return [seen.prompt for seen in self.requests]

    def about(self, path):
        """What Ollama says of its models. This stand-in says nothing."""
        return 404, {}, "404 page not found"

    def answer(self, seen):
        """The status, headers and body for a request."""
        with self._lock:
            self.requests.append(seen)
            entry = _FAULTS[seen.api](seen) or _limit_fault(seen, self.limit_field)
            if not entry:
                entry = self.script[min(self._answered, len(self.script) - 1)]
                self._answered += 1
            self._open += 1
            self.most_at_once = max(self.most_at_once, self._open)
        try:
            entry = entry(seen.prompt) if callable(entry) else entry
            if isinstance(entry, Fail):
                return (
                    entry.status,
                    entry.headers,
                    json.dumps(_error(entry, seen)) if entry.body is None else entry.body,
                )
            if not isinstance(entry, Say):
                entry = Say(entry if entry is None or isinstance(entry, str) else json.dumps(entry))
            time.sleep(entry.delay)
            return 200, {}, json.dumps(_REPLIES[seen.api](entry, seen))
        finally:
            with self._lock:
                self._open -= 1


class _Server(ThreadingHTTPServer):
    closed = False
    request_queue_size = 128

    def verify_request(self, request, address):
        self.owner.connections += 1
        return True

    def handle_error(self, request, address):
        """Clients hang up on purpose in the timeout tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self):
        self.respond(*self.server.owner.about(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.server.closed:
            self.close_connection = True
            return
        url, headers = urlsplit(self.path), {name.lower(): value for name, value in self.headers.items()}
        seen, owner = Seen(url.path, headers, body, dict(parse_qsl(url.query))), self.server.owner
        self.respond(*(owner.about(url.path) if url.path == "/api/show" else owner.answer(seen)))

    def respond(self, status, headers, text):
        self.send_response(status)
        for name, value in {
            "content-type": "application/json",
            "content-length": len(text.encode()),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def _error(fail, seen):
    if seen.api == "ollama":
        return {"error": fail.message}
    if seen.path.startswith("/model/"):
        return {"message": fail.message}
    if seen.path.startswith("/v1beta/"):
        return [{"error": {"code": fail.status, "message": fail.message, "status": fail.type}}]
    if seen.api == "anthropic":
        return {"type": "error", "error": {"type": fail.type, "message": fail.message}, "request_id": "req_1"}
    return {"error": {"message": fail.message, "type": fail.type, "param": None, "code": fail.code}}


def _tokens(say, seen):
    return len(seen.prompt) // 3 if say.input_tokens is None else say.input_tokens, len(say.text or "") // 3


def _completion(say, seen):
    read, written = _tokens(say, seen)
    message = {"role": "assistant", "content": say.text, "refusal": say.refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": seen.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": say.stop or "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def _message(say, seen):
    read, written = _tokens(say, seen)
    thinking = {"type": "thinking", "thinking": "Let me see.", "signature": "c2ln"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": seen.body.get("model", "claude"),
        "content": [thinking] + ([] if say.text is None else [{"type": "text", "text": say.text}]),
        "stop_reason": "refusal" if say.refusal else say.stop or "end_turn",
        "stop_sequence": None,
        "stop_details": {"category": None, "explanation": say.refusal} if say.refusal else None,
        "usage": {"input_tokens": read, "output_tokens": written, "cache_read_input_tokens": 0},
    }


def _native_reply(say, seen):
    read, written = _tokens(say, seen)
    return {
        "model": seen.body["model"],
        "message": {"role": "assistant", "content": say.text or ""},
        "done": True,
        "done_reason": say.stop or "stop",
        "prompt_eval_count": read,
        "eval_count": written,
    }


def _ollama_fault(seen):
    if seen.body.get("stream", True):
        return Fail(200, body='{"done": false}\n{"done": true}\n')
    return None


def _limit_fault(seen, taken):
    if taken == "max_completion_tokens" and "max_tokens" in seen.body:
        message = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
        return Fail(400, message, "invalid_request_error", "unsupported_parameter")
    if taken == "max_tokens" and "max_completion_tokens" in seen.body:
        detail = {"type": "extra_forbidden", "loc": ["body", "max_completion_tokens"], "msg": "Extra inputs"}
        return Fail(422, body=json.dumps({"object": "error", "message": {"detail": [detail]}}))
    return None


def _invalid(message):
    return Fail(400, message, "invalid_request_error")


def _openai_fault(seen):
    route = re.fullmatch(r"(/v1|/v1beta/openai|/openai/v1|(/openai/deployments/[^/]+))/chat/completions", seen.path)
    if not route or (route[2] and "api-version" not in seen.query):
        return Fail(404, "Unknown request URL.", "invalid_request_error")
    wanted = seen.body.get("response_format", {})
    if wanted.get("type") == "json_object" and "JSON" not in seen.prompt:
        return _invalid("'messages' must contain the word 'json' to use 'response_format' of type 'json_object'.")
    if wanted.get("type") != "json_schema":
        return None
    schema = wanted["json_schema"]["schema"]
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", wanted["json_schema"]["name"]):
        return _invalid("Invalid 'response_format.json_schema.name'.")
    if wanted["json_schema"].get("strict") and (
        schema.get("type") != "object"
        or any(_is_open(node) or {"allOf", "not", "if"} & node.keys() for node in _nodes(schema))
        or any(set(node.get("required", [])) != set(node.get("properties", [])) for node in _nodes(schema))
    ):
        return _invalid("Invalid schema for response_format.")
    return None


def _anthropic_fault(seen):
    body = seen.body
    # The SDK sends the key as a bearer token; the API also takes it in a header of its own.
    if not {"authorization", "x-api-key"} & seen.headers.keys():
        return Fail(401, "An API key is required.", "authentication_error")
    if seen.path.startswith("/model/"):
        # Bedrock takes the model in the path, and the version in the body.
        is_whole = "anthropic_version" in body and "model" not in body
    else:
        is_whole = "anthropic-version" in seen.headers and "model" in body
    if not is_whole or not {"max_tokens", "messages"} <= body.keys():
        return _invalid("Field required")
    if {"temperature", "top_p", "top_k"} & body.keys():
        return _invalid("Extra inputs are not permitted")
    if body["messages"][-1]["role"] != "user" or any(message["role"] == "system" for message in body["messages"]):
        return _invalid("messages: must end on a user turn, and system is a top-level field")
    schema = body.get("output_config", {}).get("format", {}).get("schema", {})
    if any(_is_open(node) or {"oneOf", "not", "minimum", "maxLength"} & node.keys() for node in _nodes(schema)):
        return _invalid("output_config.format.schema: not supported")
    return None


def _is_open(node):
    return node.get("type") == "object" and node.get("additionalProperties") is not False


def _nodes(schema):
    yield schema
    parts = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", [])]
    for part in [*parts, *([schema["items"]] if "items" in schema else [])]:
        yield from _nodes(part)


_FAULTS = {"openai": _openai_fault, "anthropic": _anthropic_fault, "ollama": _ollama_fault}
_REPLIES = {"openai": _completion, "anthropic": _message, "ollama": _native_reply}
