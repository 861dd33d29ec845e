"""Othello against a fixed opponent, for Gymnasium. Importing this registers `outflank/Othello-v0`.

Gymnasium's agents may sample any action, so an illegal one loses the game. The legal ones are in
`info["action_mask"]`.
"""

from __future__ import annotations

from typing import Any, SupportsIndex

try:
    import gymnasium
except ImportError as error:
    raise ImportError("this module needs Gymnasium: pip install gymnasium") from error

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from outflank import Game, arrays
from outflank.env import ACTIONS, Step, VectorEnv

__all__ = ["ID", "OthelloEnv", "OthelloVectorEnv"]

ID = "outflank/Othello-v0"

Planes = NDArray[np.uint8]
Info = dict[str, Any]


def _spaces() -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    return Box(0, 1, (2, 8, 8), np.uint8), Discrete(ACTIONS)


def _seed_from(generator: np.random.Generator) -> int:
    """Gymnasium wants every random choice to follow from the environment's own generator."""
    return int(generator.integers(2**63))


class OthelloEnv(gymnasium.Env[Planes, Any]):
    """One game at a time. The arguments are those of `outflank.env.VectorEnv`.

    `info` has `action_mask`, and at the end also `margin` and `forfeit`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        opponent: float | str = 1,
        *,
        side: str | None = None,
        openings: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if opponent is None:
            raise ValueError("opponent: for self-play, use VectorEnv or outflank.env.pettingzoo")
        if render_mode not in (None, "ansi"):
            raise ValueError('render_mode: expected "ansi" or None')
        self._games = VectorEnv(1, None, opponent, side=side, openings=openings, illegal="lose")
        self.observation_space, self.action_space = _spaces()
        self.render_mode = render_mode
        self._boards, self._side, self._is_running = arrays.from_games([""]), "X", False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        super().reset(seed=seed)
        step = self._games.reset(_seed_from(self.np_random))
        self._boards, self._side, self._is_running = step.boards, "XO"[step.players[0]], True
        return step.observations[0], {"action_mask": self.action_masks().view(np.int8)}

    def step(self, action: SupportsIndex) -> tuple[Planes, float, bool, bool, Info]:
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("call reset() to begin a game")
        step = self._games.step(np.reshape(np.asarray(action), -1))
        done = bool(step.done[0])
        self._boards, self._is_running = step.final_boards if done else step.boards, not done
        info: Info = {"action_mask": self.action_masks().view(np.int8)}
        if done:
            info.update(margin=int(step.margins[0]), forfeit=bool(step.forfeits[0]))
        return arrays.planes(self._boards)[0], float(step.rewards[0]), done, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that Stable Baselines3's `MaskablePPO` asks for."""
        legal: NDArray[np.bool_] = arrays.legal_actions(self._boards)[0] & self._is_running
        return legal

    def render(self) -> Any:
        mover, opponent = self._boards[0].tolist()
        game = Game.from_bitboards(mover, opponent, self._side)
        return game.to("diagram") if self.render_mode else None


class OthelloVectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """`outflank.env.VectorEnv` behind Gymnasium's interface. `gymnasium.make_vec` builds this.

    A game begins anew in the step that ends it, and its last observation is in `info["final_obs"]`.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        num_envs: int,
        opponent: float | str | None = 1,
        *,
        side: str | None = None,
        openings: bool = False,
    ) -> None:
        self._games = VectorEnv(
            num_envs, None, opponent, side=side, openings=openings, illegal="lose"
        )
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        if options and "reset_mask" in options:
            raise ValueError("reset_mask: these games can only be reset all together")
        super().reset(seed=seed)
        step = self._games.reset(_seed_from(self.np_random))
        return step.observations, self._info(step)

    def step(self, actions: Any) -> tuple[Planes, Any, Any, Any, Info]:
        step = self._games.step(actions)
        return (
            step.observations,
            step.rewards,
            step.done,
            np.zeros_like(step.done),
            self._info(step),
        )

    def _info(self, step: Step) -> Info:
        """Beside each key, Gymnasium expects a mask of the games that have it."""
        info: Info = {
            "action_mask": step.legal.view(np.int8),
            "_action_mask": np.ones_like(step.done),
        }
        if step.done.any():
            ended = {"margin": step.margins, "forfeit": step.forfeits}
            info["final_info"] = {**ended, **{f"_{key}": step.done for key in ended}}
            info["final_obs"] = arrays.planes(step.final_boards)
            info["_final_info"] = info["_final_obs"] = step.done
        return info


gymnasium.register(ID, f"{__name__}:OthelloEnv", vector_entry_point=f"{__name__}:OthelloVectorEnv")
