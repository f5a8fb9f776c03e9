"""A column of numbers as people write them, read one way throughout."""

from __future__ import annotations

from typing import Literal

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message

DecimalMark = Literal["point", "comma"]

_SCALES = {"千": 1e3, "k": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8}
_CURRENCY = r"[$€£¥₹]|usd|eur|gbp|cny|rmb"
_NUMBER = (
    rf"^(?P<open>\()?(?P<sign>[-+])?(?:{_CURRENCY})?(?P<late_sign>-)?(?P<digits>[\d.,]*\d\.?)(?P<power>e[-+]?\d{{1,2}})?"
    rf"(?P<scale>[{''.join(_SCALES)}])?(?:%|{_CURRENCY}|[元人例个])?(?P<end>[-)])?$"
)
_FORMS: dict[DecimalMark, str] = {
    "point": r"(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?",
    "comma": r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?",
}


def looks_numeric(cells: pd.Series) -> pd.Series:
    return _parts(cells)["digits"].notna()


def parse_numbers(cells: pd.Series, decimal_mark: DecimalMark | None = None) -> tuple[np.ndarray, list[str]]:
    """The numbers, NaN where a cell holds none; and sentences on what was chosen. 12% is 12."""
    parts = _parts(cells)
    digits = parts["digits"].fillna("?")
    fits = {mark: digits.str.fullmatch(form) for mark, form in _FORMS.items()}
    notes: list[str] = []
    if decimal_mark is None:
        only_point, only_comma = fits["point"] & ~fits["comma"], fits["comma"] & ~fits["point"]
        if only_point.any() and only_comma.any():
            raise InputError(
                "'{example}' and '{other}' write decimals in two ways. Write them alike, or set 'Decimal mark'."
            ).format(example=cells[only_point].iloc[0], other=cells[only_comma].iloc[0])
        either = cells[fits["point"] & digits.str.contains(r"[.,]")]
        if len(either) and not only_point.any() and not only_comma.any():
            raise InputError(
                "In '{example}' the mark could part decimals or thousands, and no other number settles it. Set "
                "'Decimal mark'."
            ).format(example=either.iloc[0])
        decimal_mark = "comma" if only_comma.any() else "point"
        if decimal_mark == "comma":
            notes.append(
                Message("In numbers such as '{example}', the comma was read as the decimal mark.").format(
                    example=cells[only_comma].iloc[0]
                )
            )
    plain = digits.str.replace("," if decimal_mark == "point" else ".", "").str.replace(",", ".")
    values = pd.to_numeric((plain + parts["power"].fillna("")).where(fits[decimal_mark]), errors="coerce")
    negative = parts[["open", "sign", "late_sign", "end"]].isin(["(", "-"]).any(axis=1)
    values = values * parts["scale"].map(_SCALES).astype(float).fillna(1) * np.where(negative, -1, 1)
    return np.where(np.isfinite(values), values, np.nan), notes


def _parts(cells: pd.Series) -> pd.DataFrame:
    plain = cells.str.normalize("NFKC").str.lower().str.replace(r"[\s'’]", "", regex=True)
    return plain.str.replace("[−–]", "-", regex=True).str.extract(_NUMBER)
