"""A scripted OpenAI-compatible server on loopback. It proves plumbing, never accuracy.

    with ModelServer("deepseek", window=4096) as server:
        server.queue({"todos": []}, "plain text", calls("find_todos", owner="me"), Fail(429, retry_after=1))
        server.script = lambda request: ...    # answers once the queue is empty
        run(..., env=server.env)
        server.requests[0].text

A reply is text, a dict or list (sent as JSON), a `Say` or a `Fail`. A request that the vendor would refuse takes none.
"""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model.self_description import describe

VENDORS = ("openai", "openai-reasoning", "deepseek", "qwen", "ollama", "vllm", "anthropic", "llama.cpp", "bare")
# Their plain completions are like OpenAI's.
OTHER_VENDORS = ("openrouter", "groq", "mistral", "lm-studio", "gemini", "gpt-5.6")
THOUGHT = 'Perhaps {"this": "one"}? No.'
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


def count_tokens(text):
    """This server's own tokenizer, unlike the client's estimate: four ASCII characters, or one of any other."""
    ascii_characters = len(text.encode("ascii", errors="ignore"))
    return (ascii_characters + 3) // 4 + len(text) - ascii_characters


@dataclass(frozen=True)
class Say:
    text: str | None = ""
    calls: tuple = ()  # of (name, arguments); arguments are a dict, or text to be sent as it is
    finish: str | None = None
    refusal: str | None = None
    delay: float = 0
    thinking: str = ""  # comes first and counts against the limit, with only its closing tag
    hidden_tokens: int = 0  # of thinking that counts against the limit and is not shown


@dataclass(frozen=True)
class Fail:
    status: int
    message: str = "Something went wrong."
    retry_after: float | str | None = None
    location: str | None = None
    body: object = None  # in place of the usual one


def calls(name, /, **arguments):
    return Say(None, calls=((name, arguments),))


@dataclass
class Request:
    body: dict
    key: str
    refused: Fail | None = None

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.messages)

    @property
    def last(self):
        return self.messages[-1].get("content") or ""

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type", "text")

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def limit(self):
        return self.body.get("max_tokens") or self.body.get("max_completion_tokens") or 0

    @property
    def tokens(self):
        return count_tokens(self.text) + 4 * len(self.messages)


class ModelServer:
    def __init__(self, vendor="openai", *, script=None, window=128_000, latency=0.0, key=None, tools=True):
        assert vendor in VENDORS + OTHER_VENDORS
        self.vendor, self.script, self.window, self.latency, self.key = vendor, script, window, latency, key
        self.takes_tools = tools and vendor != "bare"
        self.requests = []  # for completions
        self.asked = []  # the paths of all other requests
        self.pages = {}  # by path, in place of what the vendor says about itself
        self.is_loaded = False
        self.most_at_once = self._at_once = 0
        self._replies = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.model = self
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._http.server_port}/v1"

    @property
    def env(self):
        env = {"WEEKLOOP_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "WEEKLOOP_MODEL_CONTEXT": str(self.window)}
        return env | ({"OPENAI_API_KEY": self.key} if self.key else {})

    def queue(self, *replies):
        self._replies.extend(replies)

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            self.is_loaded = True
            request.refused = self._objection(request)
            if request.refused:
                return request.refused
            reply = self._replies.popleft() if self._replies else self.script
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            reply = reply(request) if callable(reply) else reply
            if reply is None:
                return Fail(500, "The test queued no reply for this request.")
            if not isinstance(reply, Say | Fail):
                reply = Say(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False))
            self._closing.wait(self.latency + getattr(reply, "delay", 0))
            return reply if isinstance(reply, Fail) else self._completion(request, reply)
        finally:
            with self._lock:
                self._at_once -= 1

    def page(self, path, key):
        self.asked.append(path)
        if self.key and key != self.key:
            return Fail(401, f"Incorrect API key provided: {key}.")
        self.is_loaded |= path == "/api/generate"
        return (describe(self.vendor, self.window, self.is_loaded) | self.pages).get(path, Fail(404, "Not found"))

    def _objection(self, request):
        if self.key and request.key != self.key:
            return Fail(401, f"Incorrect API key provided: {request.key}.")
        if request.tools and not self.takes_tools:
            return Fail(400, "scripted does not support tools")
        for complaints in (_complaints, _tool_complaints, _anthropic_complaints):
            if complaint := next(complaints(self.vendor, request), None):
                return Fail(400, complaint)
        if self.vendor != "ollama" and request.tokens + request.limit > self.window:
            asked = request.tokens + request.limit
            return Fail(400, f"This model's maximum context length is {self.window} tokens. You requested {asked}.")
        return None

    def _completion(self, request, say):
        text, finish = say.text, say.finish or ("tool_calls" if say.calls else "stop")
        text = f"{say.thinking}\n</think>\n{text}" if say.thinking else text
        while text and request.limit and count_tokens(text) + say.hidden_tokens > request.limit:
            text, finish = text[: len(text) * 9 // 10], "length"
        message = {
            "role": "assistant",
            "content": text and self._with_vendor_wrapping(text, request),
            "refusal": say.refusal,
        }
        if self.vendor == "ollama":
            message["reasoning"] = THOUGHT
        if say.calls:
            message["tool_calls"] = [
                {"id": f"call_{len(self.requests)}_{n}", "type": "function", "function": _function(*call)}
                for n, call in enumerate(say.calls)
            ]
        if say.calls and self.vendor == "gemini":
            message["tool_calls"][0]["extra_content"] = SIGNATURE
        if say.calls and self.vendor == "deepseek":
            message["reasoning_content"] = THOUGHT
        # Ollama drops what exceeds its window without an error.
        usage = {"prompt_tokens": min(request.tokens, self.window), "completion_tokens": count_tokens(text or "")}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return {"id": "1", "object": "chat.completion", "model": "scripted", "choices": [choice], "usage": usage}

    def _with_vendor_wrapping(self, text, request):
        if self.vendor == "vllm":  # without a reasoning parser; the template has opened the tag
            return f"{THOUGHT}\n</think>\n\n{text}"
        if self.vendor == "bare":
            return f"<think>{THOUGHT}</think>{text}"
        if self.vendor == "anthropic" and request.format != "text" and text.startswith("{"):
            return f"Here is the result:\n\n```json\n{text}\n```"
        return text


def _complaints(vendor, request):
    body = request.body
    if vendor == "openai-reasoning" and "max_tokens" in body:
        yield "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    if vendor == "openai-reasoning" and body.get("temperature", 1) != 1:
        yield "Unsupported value: 'temperature' does not support 0 with this model."
    if vendor.startswith("openai") and "enable_thinking" in body:
        yield "Unrecognized request argument supplied: enable_thinking"
    if vendor.startswith("openai") and request.format == "json_schema" and _breaks_strictness(body["response_format"]):
        yield "Invalid schema for response_format: 'additionalProperties' is required to be supplied and to be false."
    if vendor == "deepseek" and request.limit > 8192:
        yield "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"
    if vendor == "qwen" and body.get("enable_thinking") is not False:
        yield "parameter.enable_thinking must be set to false for non-streaming calls"
    if vendor in ("deepseek", "qwen") and request.format == "json_schema":
        yield "This response_format type is unavailable now"
    if request.format == "json_object" and "json" not in request.text.lower():
        yield "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'."
    if vendor == "llama.cpp" and re.search(r'"(not|if|patternProperties)":', json.dumps(body.get("response_format"))):
        yield "JSON schema conversion failed"
    if vendor == "bare" and request.format != "text":
        yield "Bad request."


def _tool_complaints(vendor, request):
    calling = [message for message in request.messages if "tool_calls" in message]
    if vendor == "gemini" and any(message["tool_calls"][0].get("extra_content") != SIGNATURE for message in calling):
        yield "Function call is missing a thought_signature in functionCall parts. This is required for tools to work."
    if vendor == "deepseek" and any(message.get("reasoning_content") != THOUGHT for message in calling):
        yield "The `reasoning_content` in the thinking mode must be passed back to the API."
    if vendor == "gpt-5.6" and request.tools and request.body.get("reasoning_effort") != "none":
        yield "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'."


def _anthropic_complaints(vendor, request):
    if vendor != "anthropic" or request.format == "text":
        return
    shape = request.body["response_format"].get("json_schema", {})
    if not shape.get("strict"):
        yield "response_format.json_schema.strict: Input should be True"
    if re.search(r'"type": \[[^]]*\], "enum"', json.dumps(shape)):
        yield "Invalid schema: Enum value does not match declared type"


def _breaks_strictness(response_format):
    written = json.dumps(response_format["json_schema"]["schema"])
    closed = written.count('"additionalProperties": false') == written.count('"type": "object"')
    return response_format["json_schema"].get("strict") and not closed


def _function(name, arguments):
    return {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}


class _Http(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(sent := self.rfile.read(length)) < length:  # the client was killed
            return
        body = json.loads(sent)
        if self.path == "/v1/chat/completions":
            self._send(self.server.model.respond(Request(body, self._key)))
        else:
            self.do_GET()

    def do_GET(self):
        self._send(self.server.model.page(self.path.partition("?")[0], self._key))

    @property
    def _key(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def _send(self, result):
        failed = isinstance(result, Fail)
        payload = json.dumps((result.body or {"error": {"message": result.message}}) if failed else result).encode()
        with suppress(ConnectionError):  # the client has timed out
            self.send_response(result.status if failed else 200)
            if failed and result.retry_after is not None:
                self.send_header("Retry-After", str(result.retry_after))
            if failed and result.location:
                self.send_header("Location", result.location)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass
