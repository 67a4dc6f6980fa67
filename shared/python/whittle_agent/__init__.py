"""Answer LLVM's decisions from Python. `whittle_agent.env` has the Gymnasium environment; this part needs no package."""

from ._protocol import Decision, Feature, Module, WhittleError
from ._serve import serve

__all__ = ["Decision", "Feature", "Module", "WhittleError", "serve"]
