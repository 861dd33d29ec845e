#!/usr/bin/env python3
"""Trains a small policy network on the engine's labels, and rates it among the levels.

It needs the outflank package and NumPy, and takes about a minute on one core.
"""

import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray

import outflank
from outflank import arrays
from outflank.env import ACTIONS, VectorEnv

Array = NDArray[Any]

GAMES, LABEL_DEPTH = 2500, 2
# One move in this many is random, so that the games stray into bad positions too.
RANDOM_EVERY = 5
# A move that is this many discs worse than another gets 1/e of its share of the target.
TEMPERATURE = 2.0
HIDDEN, BATCH, STEPS, RATE, MOMENTUM = 256, 256, 20_000, 0.1, 0.9

random = np.random.default_rng(1)


def softmax(logits: Array, legal: Array) -> Array:
    logits = np.where(legal, logits, -np.inf)
    shares: Array = np.exp(logits - logits.max(1, keepdims=True))
    return shares / shares.sum(1, keepdims=True)  # type: ignore[no-any-return]


def labelled_positions(games: int) -> tuple[Array, Array]:
    """Boards from the engine's own play, and a target policy for each."""
    env, engine, boards, targets = (
        VectorEnv(games, seed=1, openings=True),
        outflank.Engine(),
        [],
        [],
    )
    step = env.reset()
    for _ in range(52):
        labels = arrays.analyze(engine, step.boards, depth=LABEL_DEPTH, all_moves=True)
        assert labels.move_scores is not None
        has_choice = labels.legal.sum(1) > 1
        boards.append(step.boards[has_choice])
        targets.append(
            softmax(labels.move_scores[has_choice] / TEMPERATURE, labels.legal[has_choice])
        )
        is_random = random.integers(RANDOM_EVERY, size=games) == 0
        step = env.step(np.where(is_random, env.random_actions(), labels.moves))
    return np.concatenate(boards), np.concatenate(targets)


class Policy:
    """One hidden layer, from the discs and the legal moves to a logit for each square."""

    def __init__(self) -> None:
        shapes = [(128 + ACTIONS, HIDDEN), (HIDDEN, 64)]
        self.weights = [random.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
        self.velocities = [np.zeros_like(it) for it in self.weights]

    def layers(self, planes: Array, legal: Array) -> tuple[Array, Array, Array]:
        inputs = np.hstack([planes.reshape(-1, 128), legal]).astype(np.float32)
        hidden = np.maximum(inputs @ self.weights[0], 0)
        return inputs, hidden, softmax(hidden @ self.weights[1], legal[:, :64])

    def __call__(self, planes: Array, legal: Array) -> Any:
        return self.layers(planes, legal)[2].argmax(1)

    def learn(self, boards: Array, targets: Array, rate: float) -> None:
        """One step of gradient descent with momentum, on the cross-entropy."""
        inputs, hidden, policy = self.layers(arrays.planes(boards), arrays.legal_actions(boards))
        error = (policy - targets) / len(boards)
        gradients = inputs.T @ (error @ self.weights[1].T * (hidden > 0)), hidden.T @ error
        for weights, velocity, gradient in zip(
            self.weights, self.velocities, gradients, strict=True
        ):
            velocity[:] = MOMENTUM * velocity + gradient
            weights -= rate * velocity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="do a twentieth of the work")
    divisor = 20 if parser.parse_args().quick else 1

    boards, targets = labelled_positions(GAMES // divisor)
    boards = arrays.symmetries(boards).reshape(-1, 2)
    targets = arrays.policy_symmetries(targets).reshape(-1, 64)
    print(f"{len(boards)} labelled positions, with their mirror images")

    policy = Policy()
    for rate in np.linspace(RATE, 0, STEPS // divisor, dtype=np.float32):
        rows = random.integers(len(boards), size=BATCH)
        policy.learn(boards[rows], targets[rows], rate)
    print(outflank.rate(policy, seed=1, batched=True))


if __name__ == "__main__":
    main()
