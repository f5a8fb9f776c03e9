"""Phrases that several models' methods texts share. Like the report, they stay English."""

from pathlib import PureWindowsPath

LDA_CITED = "latent Dirichlet allocation (LDA; Blei et al., 2003)"
DMM_CITED = "Dirichlet multinomial mixture (Yin & Wang, 2014)"
C_TF_IDF = "class-based TF-IDF (Grootendorst, 2022)"
MARKING = "how frequent they are in the topic's posts, and how particular to them"


def chain_methods(sweeps: int, alpha: float | None, beta: float | None, **others: float) -> str:
    """`others` are further priors, by their symbols."""
    priors = {"α": alpha, "β": beta, **others}
    known = [f"{symbol} = {value:g}" for symbol, value in priors.items() if value is not None]
    return ", ".join([*known, f"{sweeps:,} sweeps"])


def encoder_methods(name: str) -> str:
    is_path = name.count("/") > 1 or "\\" in name
    return f"the sentence encoder {PureWindowsPath(name).name if is_path else name} (Reimers & Gurevych, 2019)"
