"""Is something wrong with a run, and which settings would mend it?

A run gets one piece of advice at most. It gets none if it has succeeded, and none
while it is still learning. The engine's diagnosis says what it sees in the network
and its loss. This file decides when that is worth saying, and names the controls.
"""

from __future__ import annotations

from statistics import median
from typing import Any, NamedTuple

from runs import Run, Settings

from purenn.checks.diagnosis import Finding, all_signs
from purenn.data.bundled import SHAPES
from purenn.errors import count
from purenn.fitting.problem import answers
from purenn.fitting.scoring import Outcome

# A score is judged by its errors, as a share of those that a mere guess makes.
SUCCESS = 0.2  # For two classes of one size, this is an accuracy of 0.9.
CLEAR_LEAD = 0.1
PATIENCE = 60  # So many epochs must pass before a flat loss counts as a stall.
USUAL_RATES = {"sgd": 0.1, "adam": 0.01}
FEWEST_UNITS = 4  # A narrower layer often loses a part of the plane for good.
# Settings that learn nearly any pattern in a plane, at the price of slower epochs.
STURDY = {
    "hidden": [16, 16],
    "activation": "leaky_relu",
    "optimizer": "adam",
    "rate": USUAL_RATES["adam"],
    "batch": 10,
}
CONTROLS = {
    "hidden": "Hidden units",
    "activation": "Activation",
    "optimizer": "Optimizer",
    "rate": "Learning rate",
    "batch": "Batch size",
    "seed": "Seed",
    "noise": "Noise",
}


class Advice(NamedTuple):
    """A finding, and how to follow it: start afresh with a `change` of settings.

    If there is an epoch to `pause_at`, the new run ends there.
    """

    finding: Finding
    change: Settings
    pause_at: int | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "code": self.finding.code,
            "text": str(self.finding),
            "change": self.change,
            "pauseAt": self.pause_at,
        }


def advise(run: Run, outcome: Outcome, before: Advice | None) -> Advice | None:
    """What to do next, if anything. `before` is the advice that the run last got."""
    settings, now = run.trained_with, outcome.score("network")
    guess_errors = 1 - min(outcome.score("guess"), 0.999)
    lead = CLEAR_LEAD * guess_errors
    if run.has_blown_up:
        return _advice("unstable", "The loss blew up.", _cure(run, lead))
    if not run.history.loss:
        return None
    # On noisy points the score wobbles for ever. So that a finding about them does not
    # come and go, it takes a better score to end one than to prevent it.
    last_code = before.finding.code if before else None
    is_noisy = last_code in ("overfit", "data-limit")
    if round((1 - now) / guess_errors, 6) <= (SUCCESS / 2 if is_noisy else SUCCESS):
        return None
    if before and before.pause_at == run.best_epoch and now < run.best_score + 2 * lead:
        return _pause_earlier(run)

    problem = run.problem
    signs = all_signs(run.net, problem.x, run.t, run.schema.loss, run.history)
    seen = {sign.code: sign.evidence for sign in signs}
    if not _is_too_fast(settings):  # At a usual rate, a bumpy loss does no harm.
        seen.pop("unstable", None)
    loss = run.history.loss[run.changed_at :]
    if "unstable" in seen and median(loss[-5:]) > run.first_loss:
        return _advice("unstable", seen["unstable"], _cure(run, lead))
    if "overfit" in seen and now <= run.best_score:
        return _pause_earlier(run)
    if len(loss) < PATIENCE:
        return None
    # Past the limit of the data, a falling loss is no sign of learning.
    if not (_is_flat(loss) or _is_too_slow(settings) or last_code == "data-limit"):
        return None

    ours = run.schema.score(answers(run.schema, run.net, problem.x), problem.y)
    if run.neighbours.best - ours < lead:
        return _blame_the_data(run, ours)
    return _advice(*_cause(settings, ours, seen), _cure(run, lead))


def _is_flat(loss: list[float]) -> bool:
    """Has the later half of the run gained little? Medians pass over any spikes."""
    half, tenth = len(loss) // 2, len(loss) // 10
    before, now = median(loss[half - tenth : half + tenth]), median(loss[-2 * tenth :])
    return before - now < 0.05


def _is_too_fast(settings: Settings) -> bool:
    return settings["rate"] > 3 * USUAL_RATES[settings["optimizer"]]


def _is_too_slow(settings: Settings) -> bool:
    return settings["rate"] < USUAL_RATES[settings["optimizer"]] / 5


def _cause(settings: Settings, ours: float, seen: dict[str, str]) -> tuple[str, str]:
    """The code and the evidence for a network that could do better than it does."""
    stall = f"The loss hardly falls, and the training points score only {ours:.2f}."
    narrowest = min(settings["hidden"])
    if settings["activation"] == "identity":
        return "no-nonlinearity", seen["no-nonlinearity"]
    if _is_too_slow(settings):
        return "slow", f"The steps are short. The training points score {ours:.2f}."
    if narrowest < FEWEST_UNITS:
        return "too-few-units", f"{stall} A layer has just {count(narrowest, 'unit')}."
    for code in ("unstable", "dead-units", "vanishing-gradient"):
        if code in seen:
            return code, seen[code]
    return "stalled", stall


def _cure(run: Run, lead: float) -> Settings:
    """The settings to change: all those at fault, since one left in would spoil all."""
    settings = run.trained_with
    change: Settings = {}
    if min(settings["hidden"]) < FEWEST_UNITS:
        change["hidden"] = [max(n, 2 * FEWEST_UNITS) for n in settings["hidden"]]
    if settings["activation"] in ("identity", "sigmoid"):
        change["activation"] = "tanh"
    if _is_too_fast(settings) or _is_too_slow(settings):
        change["rate"] = USUAL_RATES[settings["optimizer"]]
    # A pattern that a wide vote blurs away is too fine for a small network anyway.
    if not change or run.neighbours.best - run.neighbours.wide > 2 * lead:
        change = {key: value for key, value in STURDY.items() if settings[key] != value}
    return change or _other_seed(settings)


def _other_seed(settings: Settings) -> Settings:
    return {"seed": (settings["seed"] + 1) % 1_000_000}


def _blame_the_data(run: Run, ours: float) -> Advice:
    settings = run.trained_with
    evidence = (
        f"The network scores {ours:.2f} on the training points, and a vote of each "
        f"point's neighbours scores {run.neighbours.best:.2f}. So these points have "
        "little more to teach."
    )
    if settings["data"] in SHAPES:
        _, usual = SHAPES[settings["data"]]
        is_noisy = settings["noise"] > usual
        change = {"noise": usual} if is_noisy else _other_seed(settings)
        return _advice("data-limit", evidence, change)
    if settings["data"] == "file":
        step = "Choose other columns for Across and Up, or use a file with more rows."
    else:
        step = "Place more points, and keep the two classes apart."
    return Advice(Finding("data-limit", evidence, step), {})


def _pause_earlier(run: Run) -> Advice:
    best, held_out = run.best_epoch, run.history.validation_loss
    evidence = (
        f"The held-out loss was down to {held_out[best - 1]:.2f} in epoch {best}, and "
        f"is now {held_out[-1]:.2f}. The network is learning its training points by "
        "heart."
    )
    step = f"Start afresh, and pause at epoch {best}."
    return Advice(Finding("overfit", evidence, step), {}, best)


def _advice(code: str, evidence: str, change: Settings) -> Advice:
    """The sentence is made from the change, so the two cannot differ."""
    *others, last = (f"{CONTROLS[name]} to {_shown(change[name])}" for name in change)
    listed = f"{', '.join(others)} and {last}" if others else last
    step = f"Set {listed}, then press Reset and Run."
    return Advice(Finding(code, evidence, step), change)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "Adam" if value == "adam" else str(value)
