"""A Gymnasium environment in which an episode is one compile of one module."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from ._protocol import Decision, WhittleError, check_version, read_decision, read_module

Path = str | os.PathLike[str]
Observation = NDArray[np.float32]
Info = dict[str, Any]

# No feature is wider than a 64-bit integer.
_BOUND = 2.0**63


class WhittleEnv(gym.Env[Observation, Any]):
    """Each step answers one decision. The last step's reward is the share of LLVM's cost that the compile saved.

    An answer that is not legal, or a compile that fails, ends the episode with `failure_reward`, and
    `info["failure"]` says why. `flags` are further options of `whittle env`, and `whittle` is the command to run.
    """

    def __init__(
        self,
        corpus: Path | Sequence[Path],
        problem: str | None = None,
        *,
        failure_reward: float = -1.0,
        flags: Sequence[str] = (),
        whittle: Sequence[str] = ("whittle",),
    ) -> None:
        corpora = [corpus] if isinstance(corpus, (str, os.PathLike)) else corpus
        self._command = [*whittle, "env", *(f"--corpus={os.fspath(folder)}" for folder in corpora), *flags]
        if problem is not None:
            self._command.append(f"--problem={problem}")
        self._failure_reward = failure_reward
        self._process: subprocess.Popen[bytes] | None = None
        self._in_episode = False

        #: The names of the modules. `reset(options={"module": INDEX})` chooses one.
        self.modules: list[str] = self._start()
        #: The open decision, with its features by name.
        self.decision: Decision = self._first_decision(range(len(self.modules)))
        self._layout = self.decision.module.features
        self.observation_space = gym.spaces.Box(-_BOUND, _BOUND, (len(self.decision.observation),), np.float32)
        if self.decision.legal is None:
            self.action_space = gym.spaces.Box(-1.0, 1.0, (1,), np.float32)
        else:
            self.action_space = gym.spaces.Discrete(self.decision.module.high + 1)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Begins a random module, of those in which clang asks something."""
        super().reset(seed=seed)
        self._in_episode = False
        if self._process is None:
            self._start()
        chosen = (options or {}).get("module")
        if chosen is not None and chosen not in range(len(self.modules)):
            raise ValueError(f"A module is an index from 0 to {len(self.modules) - 1}, not {chosen!r}.")
        order = self.np_random.permutation(len(self.modules)).tolist() if chosen is None else [chosen]
        self.decision = self._first_decision(order)
        if self.decision.module.features != self._layout:
            raise WhittleError(f"{self.decision.module.name} has other features than the rest. Leave it out.")
        self._in_episode = True
        return self._observe(), {"module": self.decision.module.name}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if not self._in_episode:
            raise gym.error.ResetNeeded("No episode is under way. Call reset().")
        module = self.decision.module
        answer = float(np.asarray(action).item())
        if self.decision.legal is None:
            answer = module.low + (module.high - module.low) * (float(np.clip(answer, -1, 1)) + 1) / 2
        message = self._exchange(f"{answer:.9g}")
        if message["type"] == "decision":
            self.decision = read_decision(module, message)
            return self._observe(), 0.0, False, False, {"module": module.name}
        self._in_episode = False
        info = {key: message[key] for key in ("baseline", "cost", "failure") if key in message}
        return self._observe(), float(message.get("reward", self._failure_reward)), True, False, {"module": module.name, **info}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that sb3-contrib's MaskablePPO looks for."""
        if self.decision.legal is None:
            raise TypeError("Every action of this problem is legal.")
        return np.isin(np.arange(self.decision.module.high + 1), self.decision.legal)

    def close(self) -> None:
        process, self._process, self._in_episode = self._process, None, False
        if process is not None:
            # Whittle's watchdog ends the compiler.
            with contextlib.suppress(BrokenPipeError), process:
                process.kill()

    def _observe(self) -> Observation:
        return np.array(self.decision.observation, np.float32)

    def _start(self) -> list[str]:
        try:
            # In a session of its own, it outlives a Ctrl-C in a notebook, and ends with its stdin.
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise WhittleError(f"Cannot run {self._command[0]}. Put it on the PATH, or name it with whittle=[...].") from error
        message = self._exchange()
        check_version(message)
        return [module["name"] for module in message["modules"]]

    def _first_decision(self, order: Sequence[int]) -> Decision:
        failure = "Choose modules that were not built at -O0."
        for index in order:
            message = self._exchange(f"reset {index}")
            if message["type"] == "start":
                return read_decision(read_module(message), self._exchange())
            failure = message.get("failure", failure)
        raise WhittleError(f"clang asks nothing in the chosen modules. {failure}")

    def _exchange(self, line: str | None = None) -> Info:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            if line is not None:
                with contextlib.suppress(BrokenPipeError):
                    os.write(process.stdin.fileno(), f"{line}\n".encode())
            reply = process.stdout.readline()
            if not reply:
                raise WhittleError(f"whittle env ended with code {process.wait()}. Its message is on stderr.")
        except BaseException:
            # A reply may be half read, so the next reset starts afresh.
            self.close()
            raise
        message: Info = json.loads(reply)
        return message


gym.register("Whittle-v0", entry_point=f"{__name__}:WhittleEnv")
