import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from topiclab.utf8 import cut, from_utf8, joined, parted, utf8_of


@given(st.lists(st.text("a é汉😀\n")))
def test_texts_come_back_whole(texts):
    sliced = pa.array(["before", *texts, "after"])[1:-1]
    assert from_utf8(*utf8_of(sliced)).to_pylist() == texts
    assert joined(sliced, "\0") == "".join(text + "\0" for text in texts)
    assert parted(joined(sliced, "\0"), "\0").to_pylist() == texts
    assert cut("".join(texts), np.array(list(map(len, texts)), int)).to_pylist() == texts
