"""The areas of a GeoJSON file."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading.decoding import Text
from topiclab.reading.guards import Allowance
from topiclab.reading.sources import DAMAGE, Upload, open_source

MAX_BYTES = 50 * 2**20
MAX_AREAS = 10_000
_CONVERT = Message("Export the map as plain GeoJSON, for example from QGIS or mapshaper.")

Polygon = list[np.ndarray]
"""Rings of (points, 2), in either winding: the outline, then its holes."""


@dataclass(frozen=True, eq=False)
class Areas:
    polygons: list[list[Polygon]]
    properties: pd.DataFrame
    """A row for each area, as text. A feature's own id is the column `id`, unless a property has that name."""
    others: int
    """Features without an area, such as points and lines."""


def read_geojson(source: Upload) -> Areas:
    content, about = _content(source), {"name": source.name, "convert": _CONVERT}
    kind = content.get("type") if isinstance(content, dict) else None
    if kind == "Topology" or (kind and content.get("UTF8Encoding")):
        what = "TopoJSON" if kind == "Topology" else Message("a map in ECharts' compressed form")
        raise InputError("{name} is {what}. {convert}").format(what=what, **about)
    if kind not in ("FeatureCollection", "Feature"):
        raise InputError("{name} is JSON, but not a GeoJSON collection of features. {convert}").format(**about)
    try:
        features = content["features"] if kind == "FeatureCollection" else [content]
        if len(features) > MAX_AREAS:
            raise InputError("{name} has {features:,} features, and the limit is {max_areas:,}. Use a part.").format(
                features=len(features), max_areas=MAX_AREAS, **about
            )
        areas = [(feature, found) for feature in features if (found := list(_polygons(feature.get("geometry"))))]
        rows = [_properties(feature) for feature, _ in areas]
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise InputError("{name} has a feature that is not valid GeoJSON. {convert}").format(**about) from None
    if not areas:
        raise InputError("{name} has no areas to colour. Load a map whose features are polygons.").format(**about)
    properties = pd.DataFrame(rows, dtype="str").fillna("")
    if properties.empty:
        raise InputError("The areas of {name} have no names. Load a map whose features have properties.").format(
            **about
        )
    return Areas([found for _, found in areas], properties, len(features) - len(areas))


def _content(source: Upload) -> Any:
    try:
        file = open_source(source, Allowance())
        if len(file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise InputError("{name} is over the limit of {max_bytes} MB. Simplify its outlines.").format(
                name=source.name, max_bytes=MAX_BYTES // 2**20
            )
        return json.loads(b"".join(Text(file.open, None).pieces()))
    except (json.JSONDecodeError, RecursionError, *DAMAGE) as error:
        raise InputError("{name} is not whole, valid JSON ({error}). {convert}").format(
            name=source.name, error=error, convert=_CONVERT
        ) from None


def _properties(feature: dict[str, Any]) -> dict[str, str]:
    given = {"id": feature.get("id"), **(feature.get("properties") or {})}
    return {name: str(value) for name, value in given.items() if isinstance(value, str | int | float)}


def _polygons(geometry: dict[str, Any] | None) -> Iterator[Polygon]:
    if not geometry:
        return
    if geometry["type"] == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _polygons(part)
    elif geometry["type"] in ("Polygon", "MultiPolygon"):
        for rings in [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]:
            if rings and len(rings[0]) > 2:
                yield [_ring(ring) for ring in rings if len(ring) > 2]


def _ring(points: list[list[float]]) -> np.ndarray:
    ring = np.array([point[:2] for point in points], float).reshape(len(points), 2)
    if not np.isfinite(ring).all():
        raise ValueError("a coordinate is not a number")
    return ring
