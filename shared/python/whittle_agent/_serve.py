from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Callable
from typing import SupportsFloat

from ._protocol import Decision, read_decision, read_module


@functools.cache
def _take_stdout() -> int:
    """Keeps stdout for the answers, and sends whatever else is written there to stderr."""
    answers = os.dup(1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return answers


# Under Whittle that happens at once, since libraries print while a model loads.
if os.environ.pop("WHITTLE_AGENT", None):
    _take_stdout()


def serve(policy: Callable[[Decision], SupportsFloat]) -> None:
    """Answers for `--policy-command` until Whittle is done. Whatever `policy` prints goes to stderr."""
    answers = _take_stdout()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "start":
            module = read_module(message)
        elif message["type"] == "decision":
            os.write(answers, b"%.9g\n" % float(policy(read_decision(module, message))))
