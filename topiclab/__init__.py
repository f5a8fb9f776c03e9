"""Topics, trends and emotions in short Chinese and English posts.

run = topiclab.fit(frame, topics=20)
run.words(), run.posts()
"""

from typing import TYPE_CHECKING, Any

from topiclab.errors import InputError
from topiclab.version import __version__

if TYPE_CHECKING:
    from topiclab.api import code, effects, emotions, fit, label, load, read, save, trends

__all__ = ["InputError", "__version__", "code", "effects", "emotions", "fit", "label", "load", "read", "save", "trends"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `topiclab app` starts without pandas and numba.
    if name in __all__:
        from topiclab import api

        return getattr(api, name)
    raise AttributeError(f"module 'topiclab' has no attribute '{name}'")
