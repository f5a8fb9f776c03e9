import json

import numpy as np
import pytest

from topiclab.errors import InputError
from topiclab.features.places.charts import outlines_of, value_map
from topiclab.features.places.geojson import read_geojson
from topiclab.reading import Upload


def square(x, y, size):
    return [[x, y], [x + size, y], [x + size, y + size], [x, y + size], [x, y]]


def feature(name, *rings, kind="Polygon"):
    return {"type": "Feature", "properties": {"name": name}, "geometry": {"type": kind, "coordinates": list(rings)}}


def collection(*features):
    return Upload("map.json", json.dumps({"type": "FeatureCollection", "features": features}).encode())


def signed_areas(outline):
    rings = np.split(outline.points, np.flatnonzero(np.isnan(outline.points[:, 0])) + 1)[:-1]
    return [(ring[:-2, 0] @ ring[1:-1, 1] - ring[1:-1, 0] @ ring[:-2, 1]) / 2 for ring in rings]


@pytest.mark.parametrize("outer", [1, -1])
@pytest.mark.parametrize("hole", [1, -1])
def test_either_winding_gives_the_same_shape(outer, hole):
    (outline,) = outlines_of(
        read_geojson(collection(feature("a", square(0, -2, 4)[::outer], square(1, -1, 2)[::hole])))
    )
    assert signed_areas(outline) == [2000**2, -(1000**2)]


def test_a_country_across_the_date_line_stays_in_one_piece():
    west, east = outlines_of(
        read_geojson(collection(feature("a", square(170, -5, 9)), feature("b", square(-179, -5, 9))))
    )
    assert 0 < east.centre[0] - west.centre[0] < 1200


def test_points_are_counted_and_multipolygons_read():
    islands = feature("b", [square(0, 0, 1)], [square(2, 0, 1)], kind="MultiPolygon")
    areas = read_geojson(collection(feature("a", 1, 2, kind="Point"), islands, {"type": "Feature", "geometry": None}))
    assert (areas.properties["name"].tolist(), len(areas.polygons[0]), areas.others) == (["b"], 2, 2)


def test_the_map_is_plain_polygons_with_text_as_text():
    names = ["<b>a</b>", "b", "c"]
    areas = read_geojson(collection(*(feature(name, square(place, 0, 1)) for place, name in enumerate(names))))
    figure = value_map(
        outlines_of(areas), names, {"<b>a</b>": 10, "b": 0}, np.array([10.0]), np.array([0, 10, 30]), "x"
    )
    assert {trace.type for trace in figure.data} == {"scatter"}
    lefts = {trace.name: round(float(np.nanmin(trace.x)) / 666) for trace in figure.data[:-1]}
    assert lefts == {"10 – 30": 0, "0 – 9": 1, "No value": 2}
    assert figure.data[-1].hovertext == ("&lt;b&gt;a&lt;/b&gt;: 10", "b: 0", "c: No value")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "valid JSON"),
        (b"[" * 100_000, "valid JSON"),
        (b"[1]", "not a GeoJSON"),
        (b'{"type": "Topology"}', "TopoJSON"),
        (b'{"type": "FeatureCollection"}', "not valid GeoJSON"),
        (collection(feature("a", [[0, 0], [1, None], [1, 1]])).data, "not valid GeoJSON"),
        (collection(feature("a", [[0], [1], [2]])).data, "not valid GeoJSON"),
        (collection(feature("a", 1, 2, kind="Point")).data, "no areas"),
        (collection(feature(None, square(0, 0, 1))).data, "no names"),
    ],
    ids=range(9),
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        read_geojson(Upload("map.json", data))
