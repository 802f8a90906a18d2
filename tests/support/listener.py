"""A server on loopback that takes the messages of Apprise's `json://`, `ntfy://` and the like."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cr3t-token"


class Listener(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"json://127.0.0.1:{self.server_port}/{SECRET}"
        self.messages, self.refusals, self.requests = [], 0, 0
        self.refused_topic = None
        self.is_answering = threading.Event()
        self.is_answering.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    @property
    def texts(self):
        return [each["message"] for each in self.messages]

    def __exit__(self, *details):
        self.is_answering.set()
        self.shutdown()
        super().__exit__(*details)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests += 1
        self.server.is_answering.wait()
        self.server.refusals -= (is_refused := self.server.refusals > 0)
        is_refused |= message.get("topic", "") == self.server.refused_topic
        self.server.messages += [] if is_refused else [message]
        self.send_response(500 if is_refused else 200)
        self.end_headers()

    def log_message(self, *_):
        pass
