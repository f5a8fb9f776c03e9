"""Phrases that several models' methods texts share. Citations are the same in every language."""

from pathlib import PureWindowsPath

from topiclab.language.message import Message
from topiclab.language.prose import counted
from topiclab.language.translate import t

LDA_CITED = Message("latent Dirichlet allocation (LDA; Blei et al., 2003)")
DMM_CITED = Message("Dirichlet multinomial mixture (Yin & Wang, 2014)")
C_TF_IDF = Message("class-based TF-IDF (Grootendorst, 2022)")
MARKING = Message("how frequent they are in the topic's posts, and how particular to them")
RANKED_BY = Message("Words were ranked by {ranking}.")


def chain_methods(sweeps: int, alpha: float | None, beta: float | None, **others: float) -> str:
    """`others` are further priors, by their symbols."""
    priors = {"α": alpha, "β": beta, **others}
    known = [f"{symbol} = {value:g}" for symbol, value in priors.items() if value is not None]
    return ", ".join([*known, t(counted(sweeps, "sweep"))])


def encoder_methods(name: str) -> str:
    is_path = name.count("/") > 1 or "\\" in name
    name = PureWindowsPath(name).name if is_path else name
    return t("the sentence encoder {name} (Reimers & Gurevych, 2019)", name=name)
