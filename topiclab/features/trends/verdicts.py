"""Whether each category rose, fell or peaked. A line, a step and a peak are tried. docs/over-time.md"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from topiclab.curves.levels import FEWEST_POSTS, Curves, swing_of
from topiclab.language.message import Message
from topiclab.regression import Estimates, adjusted

ROSE, FELL, PEAKED, UNCLEAR = Message("rose"), Message("fell"), Message("peaked"), Message("unclear")
LINE, STEP, PEAK = "line", "step", "peak"
ALPHA = 0.05
FEWEST_PERIODS = 6
"""For steps and peaks."""
_TRIES = {LINE: 2, STEP: 4, PEAK: 4}
"""What each shape's p is multiplied by, since the best of three is taken."""
_MOST_CUTS = 25
"""Neighbouring cuts are nearly the same test."""


class Finding(NamedTuple):
    shape: str
    p: float
    size: Estimates
    """Of one category."""
    place: int
    """Among the curves' periods: a peak's, the first after a step, or a line's last."""
    before: float
    """The share that the size is counted from."""
    is_passing: bool = False
    """A peak that is far above both ends."""


def judge(curves: Curves) -> pd.DataFrame:
    """A row for each category.

    change, low and high are of the straight line. shape, size, size_low, size_high, place and before are of the shape
    that explains most surely.
    """
    lines, middle = curves.slope(curves.line), np.average(curves.line, weights=curves.mix.totals)
    found, p = [], []
    for category, usual in enumerate(curves.usual):
        own = _one(lines, category)
        shapes = [Finding(LINE, _TRIES[LINE] * own.p, own, curves.ends[1], usual - middle * own.value)]
        if len(curves) >= FEWEST_PERIODS and 0 < usual < 1:
            shapes += filter(None, [_step(curves, category, shapes[0].p), _peak(curves, category)])
        p.append(np.fmin.reduce([shape.p for shape in shapes]) if 0 < usual < 1 else np.nan)
        found.append(_likeliest(shapes, len(curves.usual)))
    p_adjusted, rows = adjusted(np.minimum(p, 1)), []
    for finding, own_p, category in zip(found, p_adjusted, range(len(found)), strict=True):
        verdict = PEAKED if finding.shape == PEAK else ROSE if finding.size.value > 0 else FELL
        if not own_p < ALPHA:
            verdict, finding = UNCLEAR, Finding(LINE, 1, _one(lines, category), curves.ends[1], np.nan)
        rows.append(
            (verdict, finding.shape, finding.size.value, *finding.size.interval(), finding.place, finding.before)
        )
    shapes_table = pd.DataFrame(rows, columns=["verdict", "shape", "size", "size_low", "size_high", "place", "before"])
    low, high = lines.interval()
    return pd.DataFrame({"change": lines.value, "low": low, "high": high, "p_adjusted": p_adjusted}).join(shapes_table)


def _one(estimates: Estimates, place: int) -> Estimates:
    return Estimates(estimates.value[place], estimates.variance[place], estimates.freedom[place])


def _likeliest(shapes: list[Finding], categories: int) -> Finding:
    """A sure peak that has passed is no rise, though it lifts a line. One at either end gives way to a sure rise."""
    sure = [shape for shape in shapes if shape.p < ALPHA / categories]
    passed, lasting = [shape for shape in sure if shape.is_passing], [shape for shape in sure if shape.shape != PEAK]
    return min(passed or lasting or shapes, key=lambda shape: np.nan_to_num(shape.p, nan=np.inf))


def _step(curves: Curves, category: int, p_to_beat: float) -> Finding | None:
    share, totals = curves.share[:, category], curves.mix.totals
    weights = 1 / (curves.variance[:, category] + curves.swing[category])
    side = max(3, len(curves) // 10)
    cuts = np.arange(side, len(curves) - side + 1)
    left, surplus = (
        np.cumsum(values)[cuts - 1] for values in (weights, weights * (share - np.average(share, weights=weights)))
    )
    cut = cuts[np.argmax(surplus**2 / left / (weights.sum() - left))]
    shape, tries = 1.0 * (np.arange(len(curves)) >= cut), _TRIES[STEP] * min(len(cuts), _MOST_CUTS)
    if not tries * curves.between_periods(shape, slice(category, category + 1)).p[0] < np.fmin(p_to_beat, ALPHA):
        return None  # The full test, which reads every post, would be no kinder.
    size = _one(curves.slope(shape, category), 0)
    return Finding(
        STEP, tries * size.p, size, cut, curves.usual[category] - size.value * (totals @ shape) / totals.sum()
    )


def _peak(curves: Curves, category: int) -> Finding | None:
    """It must stand out against chance, and against the other periods on a log scale, since bursts multiply."""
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
    usual_swing = curves.swing[category] / (curves.usual[category] + floor) ** 2
    swing = max(swing_of(others - np.median(others), their_sampling, fitted=1), usual_swing)
    weights = 1 / (their_sampling + swing)
    doubt = sampling[top] + swing + 1 / weights.sum()
    freedom = curves.freedom((swing - usual_swing) / doubt, len(others) - 1)
    against_periods = stdtr(freedom, (np.average(others, weights=weights) - logs[top]) / np.sqrt(doubt))

    totals = curves.mix.totals * ~is_raised / curves.mix.totals[~is_raised].sum()
    before = totals @ share
    against_chance = ndtr(-2 * np.sqrt(curves.size[top, category]) * (angles[top] - np.arcsin(np.sqrt(before))))
    size = Estimates(
        share[top] - before, variance[top] + totals**2 @ (variance + swing * (before + floor) ** 2), freedom
    )
    p = _TRIES[PEAK] * len(curves) * max(against_periods, against_chance)
    return Finding(PEAK, p, size, top, before, share[curves.ends].max() < before + size.value / 3)
