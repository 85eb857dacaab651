#!/usr/bin/env python3
"""Checks the gateway with real clients: the ollama command, and the openai and ollama packages.

It starts `tandem serve` on a free loopback port, in a scratch folder, before the one endpoint that
you name and a stub that calls tools and breaks streams. The checks are about form, so any tiny model will do.

    pip install openai ollama
    python internal/gateway/testdata/clients.py --url http://127.0.0.1:11434 --kind ollama \\
        --worker smollm2:135m --embedder all-minilm
"""

import argparse
import contextlib
import http.server
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import typing
import unittest
import urllib.request

import ollama
import openai
import pydantic

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--url", required=True, help="the endpoint behind the gateway")
parser.add_argument("--kind", required=True, choices=["ollama", "llamacpp", "geniex", "openai"])
parser.add_argument("--worker", required=True, help="a chat model on it")
parser.add_argument("--embedder", help="an embedding model on it")
parser.add_argument("--tandem", default="bin/tandem", help="the binary to check")
parser.add_argument("--ollama", default="ollama", help="the ollama command")
args, unittest_args = parser.parse_known_args()

HELLO = [{"role": "user", "content": "Say hello."}]
BREAK = [{"role": "user", "content": "Break off."}]
SUM = "What is 6 * 7?"
CLOCK = [{"type": "function", "function": {"name": "clock", "parameters": {
    "type": "object", "properties": {"zone": {"enum": ["UTC", "CET"]}}, "required": ["zone"]}}}]


class Mood(pydantic.BaseModel):
    mood: typing.Literal["happy", "sad"]
    sure: bool


class Stub(http.server.BaseHTTPRequestHandler):
    """An OpenAI-style endpoint. It calls a tool if one is offered, and breaks off if told to."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"data":[{"id":"stub"}]}')

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        choices = [{"delta": {"content": "Hello."}, "finish_reason": "stop"}]
        if request["messages"] == BREAK:
            choices = [{"delta": {"content": "Half an"}}]
        elif request["messages"][-1]["role"] == "tool":
            choices = [{"delta": {"content": request["messages"][-1]["tool_call_id"]}, "finish_reason": "stop"}]
        elif request.get("tools"):
            call = {"index": 0, "id": "c1", "function": {"name": "clock", "arguments": '{"zone":"UTC"}'}}
            choices = [{"delta": {"tool_calls": [call]}}, {"delta": {}, "finish_reason": "tool_calls"}]
        self.send_response(200)
        self.end_headers()
        for choice in choices:
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())
        time.sleep(0.5)  # so that a break comes after the client has had a piece

    def log_message(self, *_):
        pass


class OpenAIPackage(unittest.TestCase):
    def setUp(self):
        self.client = self.enterContext(openai.OpenAI(base_url=gateway + "/v1", api_key="none", max_retries=0))
        self.chat = self.client.chat.completions

    def test_models(self):
        self.assertLessEqual({"tandem", "worker", args.worker}, {m.id for m in self.client.models.list()})
        self.assertEqual(self.client.models.retrieve(args.worker).id, args.worker)
        with self.assertRaises(openai.NotFoundError):
            self.chat.create(model="absent", messages=HELLO)

    def test_stream_equals_whole(self):
        request = dict(model="worker", messages=HELLO, max_tokens=8, temperature=0)
        whole = self.chat.create(**request)
        openai.types.chat.ChatCompletion.model_validate(whole.to_dict())
        chunks = list(self.chat.create(**request, stream=True, stream_options={"include_usage": True}))
        self.assertTrue(whole.choices[0].message.content)
        self.assertEqual("".join(c.choices[0].delta.content or "" for c in chunks[:-1]), whole.choices[0].message.content)
        self.assertGreater(chunks[-1].usage.completion_tokens, 0)

    def test_schema(self):
        got = self.chat.parse(model="worker", messages=HELLO, response_format=Mood, temperature=0, max_tokens=60)
        self.assertIsInstance(got.choices[0].message.parsed, Mood)

    def test_tool_round_trip(self):
        with self.chat.stream(model="stub", messages=HELLO, tools=CLOCK) as stream:
            message = stream.get_final_completion().choices[0].message
        call = message.tool_calls[0]
        self.assertEqual(json.loads(call.function.arguments), {"zone": "UTC"})
        result = {"role": "tool", "tool_call_id": call.id, "content": "noon"}
        self.assertEqual(self.chat.create(model="stub", messages=[*HELLO, message, result]).choices[0].message.content, "c1")

    def test_cut_stream_raises(self):
        self.chat.create(model="stub", messages=HELLO)  # breaks in a row would open the stub's breaker
        stream = self.chat.create(model="stub", messages=BREAK, stream=True)
        with self.assertRaises(openai.APIError):
            list(stream)

    def test_task(self):
        got = self.chat.create(model="tandem", messages=[{"role": "user", "content": SUM}])
        self.assertEqual((got.tandem["value"], got.tandem["verdict"]), (42, "verified"))
        with self.assertRaises(openai.BadRequestError):
            self.chat.create(model="tandem", messages=HELLO, tools=CLOCK)

    @unittest.skipUnless(args.embedder, "no --embedder")
    def test_embeddings(self):
        packed = self.client.embeddings.create(model="embedder", input=["a cat", "a dog"])
        plain = self.client.embeddings.create(model="embedder", input=["a cat", "a dog"], encoding_format="float")
        self.assertEqual(len(packed.data), 2)
        for a, b in zip(packed.data[1].embedding, plain.data[1].embedding, strict=True):
            self.assertAlmostEqual(a, b, places=4)


class OllamaPackage(unittest.TestCase):
    def setUp(self):
        self.client = ollama.Client(host=gateway)

    def test_models(self):
        self.assertIn(args.worker, [m.model for m in self.client.list().models])
        self.assertIn("completion", self.client.show("worker").capabilities)
        self.assertIsNotNone(self.client.ps().models)

    def test_chat_and_generate(self):
        options = {"num_predict": 8, "temperature": 0}
        chunks = list(self.client.chat("worker", HELLO, stream=True, options=options))
        whole = self.client.generate("worker", HELLO[0]["content"], options=options)
        self.assertTrue(chunks[-1].done and whole.response)
        self.assertEqual("".join(c.message.content for c in chunks), whole.response)

    def test_schema(self):
        got = self.client.chat("worker", HELLO, format=Mood.model_json_schema(), options={"temperature": 0, "num_predict": 60})
        Mood.model_validate_json(got.message.content)

    def test_tool_round_trip(self):
        message = self.client.chat("stub", HELLO, tools=CLOCK).message
        self.assertEqual(message.tool_calls[0].function.arguments, {"zone": "UTC"})
        result = {"role": "tool", "tool_name": "clock", "content": "noon"}
        self.assertTrue(self.client.chat("stub", [*HELLO, message, result]).message.content)

    def test_cut_stream_raises(self):
        self.client.chat("stub", HELLO)
        chunks = self.client.chat("stub", BREAK, stream=True)
        self.assertEqual(next(chunks).message.content, "Half an")
        with self.assertRaises(ollama.ResponseError):
            list(chunks)

    @unittest.skipUnless(args.embedder, "no --embedder")
    def test_embeddings(self):
        self.assertEqual(len(self.client.embed("embedder", ["a cat", "a dog"]).embeddings), 2)
        self.assertTrue(self.client.embeddings("embedder", "a cat").embedding)


class OllamaCommand(unittest.TestCase):
    def command(self, *words, fails=False):
        done = subprocess.run([args.ollama, *words], env={**os.environ, "OLLAMA_HOST": gateway},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode != 0, fails, done.stderr)
        return done.stderr if fails else done.stdout

    def test_listing(self):
        self.assertIn(args.worker, self.command("list"))
        self.assertIn("context length", self.command("show", "worker"))
        self.assertIn("NAME", self.command("ps"))

    def test_run(self):
        self.assertTrue(self.command("run", "worker", "Say hello.").strip())

    def test_task(self):
        said = self.command("run", "tandem", SUM)
        self.assertIn("42", said)
        self.assertIn("Verdict: verified", said)

    def test_errors(self):
        self.assertIn("Error", self.command("run", "stub", BREAK[0]["content"], fails=True))
        self.assertIn(args.worker, self.command("run", "absent", "Say hello.", fails=True))


@contextlib.contextmanager
def serving():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        listen = f"127.0.0.1:{probe.getsockname()[1]}"
    stub = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Stub)
    threading.Thread(target=stub.serve_forever, daemon=True).start()
    endpoint = {"url": args.url, "kind": args.kind, "worker": args.worker, "max_tokens": 64}
    if args.kind == "ollama":
        endpoint["threads"] = 1
    if args.embedder:
        endpoint["embedder"] = args.embedder
    endpoints = [endpoint, {"url": f"http://127.0.0.1:{stub.server_port}/v1", "kind": "openai", "planner": "stub"}]
    with tempfile.TemporaryDirectory() as folder:
        config = os.path.join(folder, "tandem.yaml")
        with open(config, "w") as f:
            json.dump({"listen": listen, "data": "./data", "endpoints": endpoints}, f)
        with subprocess.Popen([args.tandem, "serve", "--config", config]) as server:
            try:
                await_ready("http://" + listen, server)
                yield "http://" + listen
            finally:
                server.terminate()


def await_ready(url, server):
    for _ in range(300):
        with contextlib.suppress(OSError), urllib.request.urlopen(url + "/readyz"):
            return
        if server.poll() is not None:
            break
        time.sleep(0.1)
    sys.exit("tandem serve did not become ready")


with serving() as gateway:
    unittest.main(argv=[sys.argv[0], *unittest_args], warnings="ignore")
