"""Who may use the app. The command sets the mode in the environment, and the server reads it there."""

from __future__ import annotations

import hashlib
import hmac
import os
import re
import secrets
from collections.abc import Mapping

PASSWORD = "TOPICLAB_PASSWORD"
CLASSROOM = "TOPICLAB_CLASSROOM"

VISITOR_COOKIE, TEACHER_COOKIE, PASS_COOKIE = "topiclab-visitor", "topiclab-teacher", "topiclab-pass"
# New at each start, so that a restart shuts out whoever learned them.
TEACHER_KEY = secrets.token_hex(16)
PASS = secrets.token_hex(16)


def password() -> str:
    return os.environ.get(PASSWORD, "")


def is_classroom() -> bool:
    return os.environ.get(CLASSROOM) == "1"


def matches(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode(errors="replace"))


def is_teacher(cookies: Mapping[str, str]) -> bool:
    return is_classroom() and matches(cookies.get(TEACHER_COOKIE), TEACHER_KEY)


def new_visitor_cookie() -> str:
    return secrets.token_hex(16)


def visitor_name(cookies: Mapping[str, str]) -> str | None:
    """The name of a visitor's folder, from which their cookie cannot be worked out."""
    cookie = cookies.get(VISITOR_COOKIE, "")
    return hashlib.sha256(cookie.encode()).hexdigest()[:24] if re.fullmatch("[0-9a-f]{32}", cookie) else None
