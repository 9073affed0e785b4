"""A loopback server that implements the Anthropic, OpenAI and Voyage wire formats."""

import base64
import json
import re
import threading
import time
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

FAKE_API_KEY = "sk-test-0123456789abcdef"
# Two models in the price list. The first accepts a temperature.
ANTHROPIC_LLM = "anthropic:claude-haiku-4-5"
OPENAI_LLM = "openai:gpt-6.1-terra"


@dataclass
class ScriptedReply:
    """How the server responds to one request."""

    text: str | None = None
    # A key of STOP_REASONS[provider].
    stop: str = "done"
    status: int = 200
    error_message: str = "something went wrong"
    # Further fields of the error, such as its `code`.
    error_fields: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    delay_seconds: float = 0
    dimensions: int = 8
    # Embed only this many of the inputs.
    vector_count: int | None = None
    # Replaces the whole body of an HTTP 200 response.
    body: object = None
    # The server creates the batch job, although it responds with an error or too late.
    creates_job: bool = False

    @property
    def error_body(self):
        error_type = "invalid_request_error" if self.status == 400 else "api_error"
        return {
            "error": {"type": error_type, "message": self.error_message} | self.error_fields,
            "detail": self.error_message,
        }


# The batch job expired before it processed the call.
EXPIRED_REPLY = ScriptedReply(status=0)


STOP_REASONS = {
    "anthropic": {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"},
    "openai": {"done": "stop", "cut": "length", "refused": "stop"},
}


def make_fake_vector(text, dimensions=8):
    return np.random.default_rng(zlib.crc32(text.encode())).normal(size=dimensions).astype("<f4")


def extract_response_text(body):
    """Return the survey response in the body of a rating request."""
    return json.loads(body["messages"][-1]["content"])["answer"]


def reply_to_texts(texts, reply):
    """Return a script that sends `reply` to the rating requests for `texts`."""
    texts = {str(text) for text in texts}
    return lambda body: reply if extract_response_text(body) in texts else None


def build_default_text(body):
    """Return a reply that follows the request's JSON schema. Any rating in it is 4."""
    anthropic_format = body.get("output_config", {}).get("format")
    output_format = anthropic_format or body.get("response_format", {}).get("json_schema")
    if not output_format:
        return "It was fine, I suppose."
    fields = output_format["schema"]["properties"]
    values = {"string": "I liked it well enough.", "number": 0.75}
    return json.dumps({name: values.get(schema.get("type"), 4) for name, schema in fields.items()})


def build_chat_reply(provider, body, reply):
    text = build_default_text(body) if reply.text is None else reply.text
    stop_reason = STOP_REASONS[provider][reply.stop]
    if provider == "anthropic":
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [{"type": "text", "text": text}],
            "stop_reason": stop_reason,
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }
    message = {"role": "assistant", "refusal" if reply.stop == "refused" else "content": text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": stop_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def make_completion_reply(content, finish_reason="stop", **usage):
    """Return a reply that is a chat completion with exactly these values."""
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    default_usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return ScriptedReply(body={"choices": [choice], "usage": default_usage | usage})


def build_job_summary(batch_id, batch, provider):
    now = datetime.now(UTC)
    if provider == "anthropic":
        created_at, request_counts = now.isoformat(), {"processing": len(batch), "succeeded": 0}
    else:
        created_at, request_counts = int(now.timestamp()), {"total": len(batch)}
    return {"id": str(batch_id), "created_at": created_at, "request_counts": request_counts}


def build_embedding_reply(body, reply):
    data = [
        {
            "object": "embedding",
            "index": index,
            "embedding": base64.b64encode(
                make_fake_vector(text, reply.dimensions).tobytes()
            ).decode(),
        }
        for index, text in enumerate(body["input"][: reply.vector_count])
    ]
    if body["model"].startswith("gemini"):
        del data[0]["index"]
    # The order of results is not guaranteed, so this server always reverses it.
    return {"object": "list", "data": data[::-1], "usage": {"total_tokens": 10 * len(data)}}


def build_batch_result(provider, body, reply):
    if provider == "anthropic":
        if reply.status == 200:
            return {
                "result": {"type": "succeeded", "message": build_chat_reply(provider, body, reply)}
            }
        errored = {"type": "errored", "error": {"type": "error"} | reply.error_body}
        return {"result": {"type": "expired"} if reply is EXPIRED_REPLY else errored}
    if reply is EXPIRED_REPLY:
        return {"response": None, "error": {"code": "batch_expired", "message": "Out of time."}}
    response_body = (
        build_chat_reply(provider, body, reply) if reply.status == 200 else reply.error_body
    )
    return {"response": {"status_code": reply.status, "body": response_body}, "error": None}


class ProviderRequestHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def log_message(self, *_):
        pass

    def send_reply(self, content, status=200, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        default_headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (default_headers | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        server, data = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/files"):
            lines = map(json.loads, re.findall(rb'\{"custom_id.*', data))
            server.uploaded_requests = {line["custom_id"]: line["body"] for line in lines}
            return self.send_reply({"id": "file"})
        body = json.loads(data)
        if self.path.endswith("/batches"):
            batch = {item["custom_id"]: item["params"] for item in body.get("requests", [])}
            # OpenAI receives the requests as a file, before the job is created.
            batch = batch or server.uploaded_requests
            if reply := server.on_submit(batch):
                if reply.creates_job:
                    server.batches.append(batch)
                time.sleep(reply.delay_seconds)
                return self.send_reply(reply.error_body, reply.status)
            server.batches.append(batch)
            return self.send_reply({"id": str(len(server.batches))})
        server.requests.append(body)
        server.headers = self.headers
        reply = server.script(body) or ScriptedReply()
        time.sleep(reply.delay_seconds)
        if reply.status != 200:
            return self.send_reply(reply.error_body, reply.status, reply.headers)
        if reply.body is not None:
            return self.send_reply(reply.body)
        if self.path.endswith("/embeddings"):
            return self.send_reply(build_embedding_reply(body, reply))
        provider = "anthropic" if self.path.endswith("/messages") else "openai"
        return self.send_reply(build_chat_reply(provider, body, reply))

    def send_job_list(self):
        if reply := self.server.on_list():
            return self.send_reply(reply.error_body, reply.status)
        provider = "anthropic" if "/messages/" in self.path else "openai"
        jobs = [
            build_job_summary(batch_id, batch, provider)
            for batch_id, batch in enumerate(self.server.batches, 1)
        ]
        return self.send_reply({"data": jobs[::-1], "has_more": False})

    def do_GET(self):
        if self.path.partition("?")[0].endswith("/batches"):
            return self.send_job_list()
        server, batch_id = self.server, re.search(r"/(\d+)", self.path)[1]
        if int(batch_id) > len(server.batches):
            return self.send_reply({"error": {"message": "no such batch"}}, 404)
        batch = server.batches[int(batch_id) - 1]
        if not self.path.endswith(("/results", "/content")):
            if isinstance(state := server.on_retrieve(batch), ScriptedReply):
                return self.send_reply(state.error_body, state.status)
            return self.send_reply(
                {
                    "id": batch_id,
                    "processing_status": "ended" if server.is_finished else "in_progress",
                    "results_url": f"{server.url}/v1/messages/batches/{batch_id}/results",
                    "status": "completed" if server.is_finished else "in_progress",
                    "output_file_id": batch_id,
                }
                | (state or {})
            )
        provider = "anthropic" if self.path.endswith("/results") else "openai"
        lines = [
            json.dumps(
                {"custom_id": key}
                | build_batch_result(provider, body, server.script(body) or ScriptedReply())
            )
            for key, body in reversed(batch.items())
        ]
        return self.send_reply("\n".join(lines).encode())


class ProviderServer(ThreadingHTTPServer):
    """Records the requests that it receives, and responds as its hooks direct."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ProviderRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The bodies of direct requests, and each batch job's bodies by call key.
        self.requests = []
        self.batches = []
        # Whether batch jobs are reported as ended.
        self.is_finished = False
        # Each hook returns a ScriptedReply, or None for a successful response. `on_retrieve` can
        # also return a dict that overrides fields of the job's state.
        self.script = lambda body: None
        self.on_submit = lambda batch: None
        self.on_retrieve = lambda batch: None
        self.on_list = lambda: None

    def reset(self):
        """Clear the recorded direct requests, and respond successfully from now on."""
        self.requests.clear()
        self.script = lambda body: None

    def get_rated_texts(self):
        """Return the survey responses in the recorded rating requests, sorted."""
        return sorted(map(extract_response_text, self.requests))

    def get_batch_sizes(self):
        return [len(batch) for batch in self.batches]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Ignore the broken connection of a client that timed out or was killed."""

    def build_environment(self):
        """Return the environment variables that direct every provider to this server."""
        base_urls = {"ANTHROPIC": self.url, "OPENAI": f"{self.url}/v1", "VOYAGE": f"{self.url}/v1"}
        return {f"{name}_BASE_URL": url for name, url in base_urls.items()} | {
            f"{name}_API_KEY": FAKE_API_KEY for name in base_urls
        }
