"""Put a suite's cases to one model through instructor, and print a result line for each."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Literal

import instructor
import openai
from instructor.core import IncompleteOutputException, InstructorRetryException
from pydantic import BaseModel, ConfigDict, Field, create_model

Json = dict[str, Any]


def field(name: str, schema: Json) -> tuple[Any, Any]:
    """Return a property as pydantic's type and field."""
    description = schema.get("description", "")
    if "enum" in schema:
        # A grammar only masks tokens, so the model is also told the labels.
        labels = ", ".join(map(str, schema["enum"]))
        return Literal[tuple(schema["enum"])], Field(description=f"{description} One of: {labels}".strip())
    if schema.get("type") == "string":
        return str, Field(description=description)
    if schema.get("type") == ["string", "null"]:
        return str | None, Field(description=description)
    raise ValueError(f"the field {name} is neither a text nor a label")


def response_model(case: Json) -> type[BaseModel]:
    properties = case.get("schema", {}).get("properties")
    if not properties:
        raise ValueError(f"the case {case.get('id')} has no schema with fields")
    fields: Json = {name: field(name, schema) for name, schema in properties.items()}
    return create_model("Answer", __config__=ConfigDict(extra="forbid"), **fields)


def solve(client: instructor.Instructor, case: Json, model: type[BaseModel]) -> Json:
    try:
        answer = client.create(
            response_model=model,
            messages=[{"role": "user", "content": case["input"]}],
            temperature=0,
            max_tokens=256,
            max_retries=2,
        )
    except (InstructorRetryException, IncompleteOutputException) as failure:
        # A server that is out of reach says nothing about the model, so that is not scored.
        if isinstance(failure.__cause__, openai.APIConnectionError):
            raise ConnectionError("no server answers; start `tandem serve`, or correct --url") from failure
        return {"id": case["id"], "status": "failed", "error": str(failure)}
    return {"id": case["id"], "status": "done", "value": answer.model_dump(), "verdict": "unverified"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="a JSONL file whose cases have a schema of texts or labels")
    parser.add_argument("--url", default="http://127.0.0.1:8765/v1", help="an OpenAI API (default: %(default)s)")
    parser.add_argument("--model", default="planner", help="default: %(default)s")
    parser.add_argument("--parallel", type=int, default=1, help="cases at once (default: %(default)s)")
    args = parser.parse_args()

    client = instructor.from_provider(f"ollama/{args.model}", base_url=args.url, mode=instructor.Mode.JSON_SCHEMA)
    try:
        cases = [json.loads(line) for line in args.suite.read_text(encoding="utf-8").splitlines()]
        # Cases with one schema share the start of their prompt, which the server then reads once.
        cases.sort(key=lambda case: json.dumps(case.get("schema")))
        models = [response_model(case) for case in cases]
        with ThreadPoolExecutor(args.parallel) as threads:
            for result in threads.map(partial(solve, client), cases, models):
                print(json.dumps(result), flush=True)
    except (OSError, ValueError) as error:
        sys.exit(f"{args.suite}: {error}")


if __name__ == "__main__":
    main()
