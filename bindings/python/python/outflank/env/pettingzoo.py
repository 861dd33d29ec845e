"""Othello between two agents, for PettingZoo's turn-based interface. `player_0` has Black."""

from __future__ import annotations

from typing import Any, SupportsIndex

try:
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError("this module needs PettingZoo: pip install pettingzoo") from error

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo.utils import wrappers

from outflank import Game, arrays
from outflank.env import ACTIONS

__all__ = ["OthelloEnv", "env", "raw_env"]

_AGENTS = {"X": "player_0", "O": "player_1"}

Observation = dict[str, NDArray[np.int8]]


class OthelloEnv(AECEnv):  # type: ignore[misc]
    """The game itself, in which an illegal action is a `ValueError`. `game` is the game so far.

    An agent observes a dictionary. Its `observation` is the planes of that agent's discs and of the
    other's, and its `action_mask` is all 0 unless it is that agent's turn.
    """

    metadata = {
        "name": "outflank_othello_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError('render_mode: expected "ansi", "human" or None')
        self.render_mode, self.game = render_mode, Game()
        self.possible_agents = list(_AGENTS.values())
        self.action_spaces = {agent: Discrete(ACTIONS) for agent in self.possible_agents}
        shapes = {"observation": (2, 8, 8), "action_mask": (ACTIONS,)}
        self.observation_spaces = {
            agent: Dict({key: Box(0, 1, shape, np.int8) for key, shape in shapes.items()})
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game, self.agents = Game(), self.possible_agents.copy()
        self.agent_selection = _AGENTS[self.game.side]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        boards, is_mover = arrays.from_games([self.game]), agent == _AGENTS[self.game.side]
        return {
            "observation": arrays.planes(boards if is_mover else boards[:, ::-1])[0].view(np.int8),
            "action_mask": (arrays.legal_actions(boards)[0] & is_mover).view(np.int8),
        }

    def step(self, action: SupportsIndex | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        # `Game.play` would supply a forced pass, and then move for the other agent.
        if action is None or action not in self.game.legal_numbers():
            raise ValueError(
                f"{self.agent_selection} has the actions {self.game.legal_numbers()}, not {action}"
            )
        self.game.play(action)
        self.agent_selection = _AGENTS[self.game.side]
        if (margin := self.game.result()) is not None:
            for agent, own in zip(self.agents, (margin, -margin), strict=True):
                self.rewards[agent], self.terminations[agent] = float(np.sign(own)), True
                self.infos[agent] = {"margin": own}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The board as text, which the mode `human` prints."""
        if self.render_mode == "human":
            print(self.game.to("diagram"))
        return self.game.to("diagram") if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to free, but PettingZoo wants this wherever there is `render`."""


raw_env = OthelloEnv


def env(render_mode: str | None = None) -> AECEnv:
    """The game in the wrappers of PettingZoo's own board games. An illegal action loses it."""
    forgiving = wrappers.TerminateIllegalWrapper(OthelloEnv(render_mode), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(forgiving))
