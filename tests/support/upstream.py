"""A stand-in for OpenAI's chat completions on loopback, which can also fail, hang and break off."""

import json
import select
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.shop import tokens

USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}
HEAD = {"id": "chatcmpl-1", "created": 1, "model": "bot"}
HANG, BREAK, DONE = object(), object(), b"data: [DONE]\n\n"


def chunk(index=0, finish_reason=None, **delta):
    choice = {"index": index, "delta": delta, "finish_reason": finish_reason}
    return {**HEAD, "object": "chat.completion.chunk", "choices": [choice]}


def chunks(text, index=0):
    return [chunk(index, role="assistant", content=""), *(chunk(index, content=token) for token in tokens(text))]


def completion(*messages, finish_reason="stop"):
    choices = [
        {"index": index, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}
        for index, message in enumerate(messages)
    ]
    return {**HEAD, "object": "chat.completion", "choices": choices, "usage": USAGE}


class UpstreamServer(ThreadingHTTPServer):
    """`reply` is a text, a whole body, a list of a stream's steps, `(status, headers, body)`, `HANG` or a function."""

    request_queue_size = 128

    def __init__(self, reply="", seconds_a_token=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.seconds_a_token = reply, seconds_a_token
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.ports = set()
        self.requests, self.hanging, self.left = [], threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        self.server.requests.append((self.path, {name.lower(): value for name, value in self.headers.items()}, request))
        self.server.ports.add(self.client_address[1])
        reply = self.server.reply(request) if callable(self.server.reply) else self.server.reply
        if isinstance(reply, str) and request.get("stream"):
            usage = [{**chunk(), "choices": [], "usage": USAGE}] if request.get("stream_options") else []
            reply = [*chunks(reply), chunk(finish_reason="stop"), *usage, DONE]
        if reply is HANG:
            self.hang()
        elif isinstance(reply, list):
            self.stream(reply)
        elif isinstance(reply, tuple):
            self.whole(*reply)
        else:
            self.whole(200, {}, completion({"content": reply}) if isinstance(reply, str) else reply)

    do_GET = do_POST

    def whole(self, status, headers, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.start(status, {"content-type": "application/json", "content-length": len(data), **headers})
        self.wfile.write(data)

    def stream(self, steps):
        self.start(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        began = time.perf_counter()
        for number, step in enumerate(steps):
            if step is HANG or step is BREAK:
                self.close_connection = True
                return self.hang() if step is HANG else None
            time.sleep(max(began + number * self.server.seconds_a_token - time.perf_counter(), 0))
            data = step if isinstance(step, bytes) else f"data: {json.dumps(step, ensure_ascii=False)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        return self.wfile.write(b"0\r\n\r\n")

    def hang(self):
        self.server.hanging.set()
        self.close_connection = True
        if select.select([self.connection], [], [], 60)[0]:
            self.server.left.set()

    def start(self, status, headers):
        self.send_response(status)
        for name, value in {"x-request-id": "req-1", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.server.left.set()

    def log_message(self, *_):
        pass
