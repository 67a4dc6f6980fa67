"""Stable-Baselines3's PPO as a Whittle agent.

python ppo.py train CORPUS model.zip
whittle evaluate --policy-command "python ppo.py serve model.zip" --corpus OTHER
"""

import argparse

import gymnasium as gym
import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from stable_baselines3 import PPO

from whittle_agent import serve
from whittle_agent.env import WhittleEnv


def squash(features: ArrayLike) -> NDArray[np.float32]:
    """Raw features span six orders of magnitude."""
    values = np.asarray(features, np.float32)
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)), np.float32)


def train(corpus: str, out: str, decisions: int, seed: int) -> None:
    with WhittleEnv(corpus) as raw:
        space = gym.spaces.Box(-50, 50, raw.observation_space.shape, np.float32)
        env = gym.wrappers.TransformObservation(raw, squash, space)
        # The one reward comes at the end of a compile, so it must not be discounted.
        model = PPO("MlpPolicy", env, gamma=1, gae_lambda=1, seed=seed, verbose=1)
        model.learn(decisions).save(out)


def answer(file: str) -> None:
    model = PPO.load(file)
    serve(lambda decision: int(model.predict(squash(decision.observation), deterministic=True)[0]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="command", required=True)
    training = commands.add_parser("train")
    training.add_argument("corpus")
    training.add_argument("model")
    training.add_argument("--decisions", type=int, default=100_000)
    training.add_argument("--seed", type=int, default=0)
    commands.add_parser("serve").add_argument("model")
    args = parser.parse_args()
    # The other cores are clang's.
    torch.set_num_threads(1)
    if args.command == "train":
        train(args.corpus, args.model, args.decisions, args.seed)
    else:
        answer(args.model)
