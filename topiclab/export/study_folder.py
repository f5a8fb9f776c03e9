"""A study's content as files of their own."""

from __future__ import annotations

from collections.abc import Iterator

from topiclab.charts.clouds import cloud_svg, printed_cloud_png
from topiclab.export.pictures import picture
from topiclab.export.report import Content
from topiclab.export.tables import csv_bytes, with_days
from topiclab.progress import Progress


def content_files(content: Content, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each one's path in the study's folder, and its bytes."""
    yield "references.bib", content.bibtex.encode()
    clouds = {name: weights for section in content.sections for name, weights in section.clouds.items()}
    steps = len(content.exhibits) + len(clouds)
    for done, exhibit in enumerate(content.exhibits):
        progress(done / steps, "Drawing the figures")
        yield f"tables/{exhibit.name}.csv", csv_bytes(with_days(exhibit.data))
        for kind in ("svg", "png") if exhibit.figure else ():
            yield f"figures/{exhibit.name}.{kind}", picture(exhibit.figure, kind)
    for done, (name, weights) in enumerate(clouds.items(), len(content.exhibits)):
        progress(done / steps, "Drawing the figures")
        yield f"figures/{name}.svg", cloud_svg(weights).encode()
        yield f"figures/{name}.png", printed_cloud_png(weights)
