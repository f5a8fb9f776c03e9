"""Whether each category rose, fell or peaked. A line, a step and a peak are tried. docs/methods.md"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from topiclab.features.trends.slopes import Slopes, swing_of
from topiclab.language.message import Message
from topiclab.periods import FEWEST_POSTS
from topiclab.regression import Estimates, adjusted

ROSE, FELL, PEAKED, UNCLEAR = Message("rose"), Message("fell"), Message("peaked"), Message("unclear")
LINE, STEP, PEAK = "line", "step", "peak"
ALPHA = 0.05
FEWEST_PERIODS = 6
"""For steps and peaks."""
_TRIES = {LINE: 2, STEP: 4, PEAK: 4}
"""What each shape's p is multiplied by, since the best of three is taken."""
_IN_POINTS = "change", "low", "high", "size", "size_low", "size_high"
_HOPELESS = 6
"""A step that explains less than this, as a squared z, is not tested."""
_MOST_CUTS = 25
"""Neighbouring cuts are nearly the same test."""
_STARK = 5
"""A share that is surely so many times its usual level is a peak, however much the other periods vary."""


class Finding(NamedTuple):
    shape: str
    p: float
    size: Estimates
    """Of one category."""
    place: int
    """Among the curves' periods: a peak's, the first after a step, or a line's last."""
    is_passing: bool = False
    """A peak that is far above both ends."""


def judge(slopes: Slopes) -> pd.DataFrame:
    """A row for each category: change, low and high of the straight line; p_adjusted and verdict; and shape, size,
    size_low, size_high and place of the shape that was found, or else of the line. All in percentage points."""
    curves, changes, p, found = slopes.curves, slopes.of(slopes.line), [], []
    sizes = [_one(changes, category) for category in range(len(curves.usual))]
    lines = [Finding(LINE, _TRIES[LINE] * size.p, size, slopes.ends[1]) for size in sizes]
    for category, line in enumerate(lines):
        shapes, varies = [line], 0 < curves.usual[category] < 1
        if varies and len(curves) >= FEWEST_PERIODS:
            shapes += filter(None, [_step(slopes, category, line.p), _peak(slopes, category)])
        p.append(np.fmin.reduce([shape.p for shape in shapes]) if varies else np.nan)
        found.append(_likeliest(shapes, len(lines)))
    p_adjusted, rows = adjusted(np.minimum(p, 1)), []
    for line, finding, is_clear in zip(lines, found, p_adjusted < ALPHA, strict=True):
        shape, _, size, place, _ = finding if is_clear else line
        verdict = UNCLEAR if not is_clear else PEAKED if shape == PEAK else ROSE if size.value > 0 else FELL
        rows.append((verdict, shape, size.value, *size.interval(), place))
    shapes_found = pd.DataFrame(rows, columns=["verdict", "shape", "size", "size_low", "size_high", "place"])
    low, high = changes.interval()
    table = pd.DataFrame({"change": changes.value, "low": low, "high": high, "p_adjusted": p_adjusted})
    return table.join(shapes_found).apply(lambda own: 100 * own.clip(-1, 1) if own.name in _IN_POINTS else own)


def _one(estimates: Estimates, place: int) -> Estimates:
    return Estimates(estimates.value[place], estimates.variance[place], estimates.freedom[place])


def _likeliest(shapes: list[Finding], categories: int) -> Finding:
    """A sure peak that has passed is no rise, though it lifts a line. One at either end gives way to a sure rise."""
    sure = [shape for shape in shapes if shape.p < ALPHA / categories]
    passed, lasting = [shape for shape in sure if shape.is_passing], [shape for shape in sure if shape.shape != PEAK]
    return min(passed or lasting or shapes, key=lambda shape: np.nan_to_num(shape.p, nan=np.inf))


def _step(slopes: Slopes, category: int, p_to_beat: float) -> Finding | None:
    curves = slopes.curves
    share = curves.share[:, category]
    weights = 1 / (curves.variance[:, category] + slopes.swing[category])
    side = max(3, len(curves) // 10)
    cuts = np.arange(side, len(curves) - side + 1)
    left, surplus = (
        np.cumsum(values)[cuts - 1] for values in (weights, weights * (share - np.average(share, weights=weights)))
    )
    squares = surplus**2 * weights.sum() / left / (weights.sum() - left)
    if squares.max() < _HOPELESS:
        return None
    cut = cuts[np.argmax(squares)]
    shape, tries = 1.0 * (np.arange(len(curves)) >= cut), _TRIES[STEP] * min(len(cuts), _MOST_CUTS)
    if not tries * slopes.between_periods(shape, slice(category, category + 1)).p[0] < np.fmin(p_to_beat, ALPHA):
        return None  # The full test, which reads every post, would be no kinder.
    size = _one(slopes.of(shape, category), 0)
    return Finding(STEP, tries * size.p, size, cut)


def _peak(slopes: Slopes, category: int) -> Finding | None:
    """It must stand out against chance, and against the other periods on a log scale, since bursts multiply."""
    curves = slopes.curves
    share, variance = curves.share[:, category].clip(0, 1), curves.variance[:, category]
    middle, angles = np.median(share), np.arcsin(np.sqrt(share))
    sureness = 2 * np.sqrt(curves.size[:, category]) * (angles - np.median(angles))
    is_candidate = (sureness >= sureness.max() / 2) & (curves.mix.totals >= FEWEST_POSTS) & (share > middle)
    if not is_candidate.any():
        return None
    top = int(np.argmax(share * is_candidate))
    floor = curves.usual[category] / 5
    logs, sampling = np.log(share + floor), variance / (np.maximum(share, middle) + floor) ** 2
    is_raised = logs > max(np.quantile(logs, 2 / 3, method="lower"), (7 * np.median(logs) + logs[top]) / 8)
    stretches = np.cumsum(~is_raised)
    if not (is_raised := is_raised & (stretches == stretches[top]))[top]:
        return None

    others, their_sampling = logs[~is_raised], sampling[~is_raised]
    usual_swing = slopes.swing[category] / (curves.usual[category] + floor) ** 2
    swing = max(swing_of(others - np.median(others), their_sampling, fitted=1), usual_swing)
    weights = 1 / (their_sampling + swing)
    doubt = sampling[top] + swing + 1 / weights.sum()
    # A peak is judged far out in the tail, where other categories are a poor guide.
    freedom = np.minimum(slopes.freedom((swing - usual_swing) / doubt, len(others) - 1), 2 * len(others))
    against_periods = stdtr(freedom, (np.average(others, weights=weights) - logs[top]) / np.sqrt(doubt))

    totals = curves.mix.totals * ~is_raised / curves.mix.totals[~is_raised].sum()
    before = totals @ share
    levels = np.arcsin(np.sqrt([before, min(_STARK * (before + floor), 1)]))
    against_chance, starkly = ndtr(-2 * np.sqrt(curves.size[top, category]) * (angles[top] - levels))
    size = Estimates(
        share[top] - before, variance[top] + totals**2 @ (variance + swing * (before + floor) ** 2), freedom
    )
    tries = _TRIES[PEAK] * len(curves)
    p = tries * max(against_periods, against_chance)
    (first, last), side = slopes.ends, len(curves) // 20
    at_ends = max(share[first : first + side + 1].mean(), share[max(last - side, 0) : last + 1].mean())
    is_passing = p < ALPHA and at_ends < before + size.value / 3
    return Finding(PEAK, min(p, tries * starkly), size, top, is_passing)
