import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CONFIGURATION = b'{"model_type": "wav2vec2", "hidden_size": 48}'


@pytest.fixture
def hub():
    """A hub on this machine with one model, which notes each request's path and user agent."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.path, self.headers["User-Agent"]))
            self.send_response(200 if self.path.endswith("/config.json") else 404)
            self.send_header("X-Repo-Commit", "a1" * 20)
            self.send_header("ETag", "b2" * 20)
            self.send_header("Content-Length", str(len(CONFIGURATION)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(CONFIGURATION)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_a_new_process_tells_the_hub_only_what_it_wants(hub, tmp_path):
    pytest.importorskip("torch")
    address, requests = hub
    environment = {
        name: value
        for name, value in os.environ.items()
        if not re.search("^HF_|TELEMETRY|DO_NOT_TRACK", name)
    }
    environment |= {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
    script = """
import huggingface_hub.constants  # a user's program may have imported it first
from phonekit_features import from_hub
assert from_hub("AutoConfig", "us/tiny").hidden_size == 48
"""
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert requests
    for path, agent in requests:
        assert "us/tiny" in path
        assert not re.search("agent/|session_id/[0-9a-f]{32}", agent)
