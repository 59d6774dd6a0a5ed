"""Stand-ins on loopback for the services that notices go to."""

import json
import socketserver
import ssl
import subprocess
import threading
import time
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue


class StandIn:
    def __init__(self, server, handler):
        self.received = Queue()
        self._server = server(("127.0.0.1", 0), handler)
        self._server.stand_in, self.port = self, self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def next(self):
        return self.received.get(timeout=40)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Roomy(ThreadingHTTPServer):
    request_queue_size = 64


class Webhook(StandIn):
    def __init__(self):
        super().__init__(_Roomy, _Hook)
        self.url = f"http://127.0.0.1:{self.port}"
        self.agents, self.answers = [], []
        """A status and headers for each of the next requests. After those, 200."""
        self.open = threading.Event()
        self.open.set()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server.stand_in
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, headers = hook.answers.pop(0) if hook.answers else (200, {})
        hook.agents.append(self.headers["User-Agent"])
        hook.received.put(body | {"path": self.path, "at": time.time()})
        hook.open.wait(40)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": "2"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


class PushService(StandIn):
    """Google's push service, for a server whose proxy this is and which trusts its certificate."""

    def __init__(self, folder):
        super().__init__(_Roomy, _Push)
        key, certificate = folder / "push-key.pem", folder / "push.pem"
        making = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=push"
        )
        naming = ["-addext", "subjectAltName=DNS:fcm.googleapis.com"]
        files = ["-keyout", key, "-out", certificate]
        subprocess.run([*making.split(), *naming, *files], check=True, capture_output=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        self.statuses = []
        """For each of the next requests. After those, 201."""
        self.environment = {
            "https_proxy": f"http://127.0.0.1:{self.port}",
            "no_proxy": "",
            "SSL_CERT_FILE": str(certificate),
        }


class _Push(_Hook):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.stand_in.tls.wrap_socket(self.connection, server_side=True) as secure:
            _Push(secure, self.client_address, self.server)

    def do_POST(self):
        service = self.server.stand_in
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(service.statuses.pop(0) if service.statuses else 201)
        self.send_header("Retry-After", "1")
        self.send_header("Content-Length", "0")
        self.end_headers()
        service.received.put(self)


class MailServer(StandIn):
    def __init__(self):
        super().__init__(socketserver.TCPServer, _Smtp)
        self.tls = None
        """A context, for a server that speaks TLS from the first byte."""


class _Smtp(socketserver.StreamRequestHandler):
    def setup(self):
        if tls := self.server.stand_in.tls:
            self.request = tls.wrap_socket(self.request, server_side=True)
        super().setup()

    def finish(self):
        super().finish()
        self.request.close()

    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        recipients = []
        for line in self.rfile:
            if line.lower().startswith(b"rcpt to:<nobody"):
                self.wfile.write(b"550 no such mailbox\r\n")
                continue
            if line.lower().startswith(b"rcpt"):
                recipients.append(line.decode().partition(":")[2].strip())
            if line.lower().startswith(b"data"):
                self.wfile.write(b"354 go on\r\n")
                letter = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.stand_in.received.put(
                    (recipients, message_from_bytes(letter, policy=policy.default))
                )
            self.wfile.write(b"221 bye\r\n" if line.lower().startswith(b"quit") else b"250 ok\r\n")
