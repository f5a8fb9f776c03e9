"""What a class may use of the one server that it shares."""

import dataclasses

from topiclab.limits import Limits

SERVER_LIMITS = Limits(size=100 * 2**20, rows=500_000, cells=5_000_000, files=2_000)
"""For all that the server reads, the teacher's files too."""
VISITOR_LIMITS = dataclasses.replace(SERVER_LIMITS, fits=60, sources=False)
"""For a visitor's jobs."""
VISITOR_ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    # Whole fits side by side use the cores better than threads within one.
    **dict.fromkeys(("TOPICLAB_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
}

UPLOAD_MEGABYTES = 20
MOST_POSTS = 50_000
MOST_CHARACTERS = 20_000_000
MOST_BYTES = 500_000_000

STREAMLIT_OPTIONS = {
    "server.maxUploadSize": UPLOAD_MEGABYTES,
    "client.showErrorDetails": "type",
    # The teacher must come by the printed link, so no browser is opened.
    "server.headless": "true",
    "logger.hideWelcomeMessage": "true",
}
