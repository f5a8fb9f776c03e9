import numpy as np
import pyarrow as pa

from topiclab.dataset import parts_of
from topiclab.text.copies import originals_of
from topiclab.text.copies_by_part import Copies, originals_across

ADVERT = "buy the best shoes in town at half the price only today and get a second pair for your friend from"


def test_exact_copies_and_floods_of_near_copies_are_found_across_parts(planted_posts):
    texts = planted_posts(600, words=300)["text"].tolist()
    for row in range(3, 600, 10):
        texts[row] = f"{ADVERT} {texts[row].split()[0]}{'x' * (row // 10)}"
    texts[590] = texts[250] = texts[7]
    texts[100] = texts[400] = "thanks"
    texts = pa.array(texts)
    expected = np.arange(600)
    expected[3::10], expected[[250, 590]] = 3, 7

    found = originals_across([Copies.in_texts(texts[rows]) for rows in parts_of(600, 100)])
    assert found.tolist() == expected.tolist() == originals_of(texts).tolist()
