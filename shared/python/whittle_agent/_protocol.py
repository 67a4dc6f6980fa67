"""Whittle's messages as Python objects."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

VERSION = 1


class WhittleError(RuntimeError):
    """Whittle has ended, or cannot be understood."""


@dataclass(frozen=True)
class Feature:
    """Where a feature lies in an observation. It has one number, one for each candidate, or those of an embedding."""

    start: int
    size: int


@dataclass(frozen=True)
class Module:
    """What the decisions of one compile have in common. An answer runs from `low` to `high`."""

    name: str
    problem: str
    features: Mapping[str, Feature]
    action: Literal["binary", "choice", "continuous"]
    low: int
    high: int


@dataclass(frozen=True)
class Decision:
    """One question of clang's. `legal` lists the answers that it takes, and is None where any in the range will do."""

    module: Module
    observation: list[float]
    legal: list[int] | None
    context: str

    def __getitem__(self, name: str) -> float:
        """A feature that is one number."""
        values = self.values(name)
        if len(values) > 1:
            raise TypeError(f"{name} has {len(values)} numbers. Read them with values({name!r}).")
        return values[0]

    def values(self, name: str) -> list[float]:
        """All the numbers of a feature."""
        feature = self.module.features.get(name)
        if feature is None:
            raise KeyError(f"clang sends no {name}. It sends {', '.join(self.module.features)}.")
        return self.observation[feature.start : feature.start + feature.size]


def check_version(message: Mapping[str, Any]) -> None:
    if message["version"] != VERSION:
        raise WhittleError('This module is of another Whittle. Use the one that "whittle python-path" names.')


def read_module(message: Mapping[str, Any]) -> Module:
    check_version(message)
    features, start = {}, 0
    for spec in message["features"]:
        features[spec["name"]] = Feature(start, math.prod(spec["shape"]))
        start += features[spec["name"]].size
    action = message["action"]
    return Module(message["module"], message["problem"], features, action["kind"], action["low"], action["high"])


def read_decision(module: Module, message: Mapping[str, Any]) -> Decision:
    return Decision(module, message["observation"], message.get("legal"), message["context"])
