"""From a dataset to a corpus."""

from topiclab.text.cleaning import clean, own_comment
from topiclab.text.pipeline import cleaned_texts, prepare, prepare_like
from topiclab.text.preparation import Preparation

__all__ = ["Preparation", "clean", "cleaned_texts", "own_comment", "prepare", "prepare_like"]
