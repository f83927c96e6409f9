"""Shows a model the calls that wait in the folder of `tests.benchmarks.relay`, and takes its replies.

    python -m tests.benchmarks.answer DIR            print the waiting calls
    python -m tests.benchmarks.answer DIR REPLIES    give replies, then wait for the next calls and print them
    python -m tests.benchmarks.answer DIR --again    forget what was printed, and print the waiting calls in full

REPLIES is a JSON file with one reply for each call: text, tool calls, or the JSON that the call's format asks for.

    {"01-1": "text", "02-1": {"calls": [{"name": "a_tool", "arguments": {}}]}, "03-1": {"json": {}}}

A system prompt, a list of tools or a format is printed once, under a name. A conversation is printed from where it
differs from an earlier call.
"""

import argparse
import json
import time
from itertools import takewhile
from pathlib import Path

from tests.benchmarks.assistant.relay_folder import POLL_SECONDS, RelayFolder, task_of

MAX_PRINTED = 24_000  # characters at a time, since an agent's terminal cuts off long output
MAX_WAIT_SECONDS = 90
SETTLE_SECONDS = 1  # for calls that are made side by side


class Printer:
    """Words calls without repeating what it has printed, also in earlier runs of this command."""

    def __init__(self, folder, *, afresh=False):
        self._folder = folder
        printed = folder.read("printed") if folder.has("printed") and not afresh else {}
        self.calls, self._parts = printed.get("calls", []), printed.get("parts", [])

    def print_within(self, calls, room):
        for call in calls:
            parts, text = list(self._parts), self._worded(call)
            if len(text) > room and room < MAX_PRINTED:
                self._parts = parts
                break
            print(text, end="\n\n")
            room -= len(text)
            self.calls.append(call)
        self._folder.write("printed", {"calls": self.calls, "parts": self._parts})

    def _worded(self, call):
        request = self._folder.read(f"{call}.request")
        messages = request.pop("messages")
        lines = [f"======== CALL {call}", *(self._once(key, _compact(value)) for key, value in request.items())]
        earlier = [(self._shared(other, messages), other) for other in self.calls if task_of(other) == task_of(call)]
        shared, other = max(earlier, default=(0, ""))
        if shared > 1:
            lines.append(f"[the first {shared} messages are those of call {other}]")
        return "\n".join(lines + [self._message(message) for message in messages[shared if shared > 1 else 0 :]])

    def _shared(self, call, messages):
        pairs = zip(self._folder.read(f"{call}.request")["messages"], messages, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def _message(self, message):
        role, content = message["role"], message.get("content") or ""
        if role in ("system", "developer"):
            return self._once(role, content)
        calls = [
            f"{call['function']['name']} {call['function']['arguments']}" for call in message.get("tool_calls", ())
        ]
        return "\n".join(filter(None, [f"[{role}]", content, *calls]))

    def _once(self, kind, text):
        if text in self._parts:
            return f"[{kind}: part {self._parts.index(text) + 1}, printed before]"
        self._parts.append(text)
        return f"[{kind}: part {len(self._parts)}]\n{text}"


def _compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def checked(call, reply, waiting):
    """A reply as the relay takes it."""
    if call not in waiting:
        raise ValueError(f"{call} is not a waiting call")
    match reply:
        case str():
            return {"text": reply}
        case {"json": value}:
            return {"text": _compact(value)}
        case {"calls": [_, *_] as calls} if all(
            isinstance(c, dict) and {"name", "arguments"} <= c.keys() for c in calls
        ):
            return {"calls": calls}
    raise ValueError(f'{call} needs text, {{"json": ...}} or {{"calls": [{{"name": ..., "arguments": ...}}]}}')


def wait_for_calls(folder):
    """Until every running task waits for a reply."""
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while folder.running() - set(map(task_of, folder.waiting())) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    time.sleep(SETTLE_SECONDS)


def show(folder, *, afresh):
    printer, waiting = Printer(folder, afresh=afresh), folder.waiting()
    printer.print_within([call for call in waiting if call not in printer.calls], MAX_PRINTED)
    if printed := [call for call in waiting if call in printer.calls]:
        print("Waiting for your replies:", *printed)
    if len(waiting) > len(printed):
        print(f"{len(waiting) - len(printed)} more calls wait. The next run of this command prints them.")
    if not waiting:
        print("No call waits yet. Run this again without replies." if folder.running() else "All tasks have ended.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dir", type=Path)
    parser.add_argument("replies", type=Path, nargs="?")
    parser.add_argument("--again", action="store_true")
    options = parser.parse_args()
    folder = RelayFolder(options.dir)
    if not any(folder.path.glob("*")):
        parser.error(f"No relay has started in {options.dir}. Run `python -m tests.benchmarks.relay {options.dir}`.")
    if options.replies:
        try:
            given, waiting = dict(json.loads(options.replies.read_text(encoding="utf-8"))), folder.waiting()
            replies = {call: checked(call, reply, waiting) for call, reply in given.items()}
        except (OSError, TypeError, ValueError) as error:
            parser.error(f"{options.replies}: {error}. No reply was taken.")
        for call, reply in replies.items():
            folder.write(f"{call}.reply", reply)
    wait_for_calls(folder)
    show(folder, afresh=options.again)


if __name__ == "__main__":
    main()
