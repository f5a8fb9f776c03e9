import re

import numpy as np
import pandas as pd

import topiclab
from topiclab.charts.sparkline import drawn_periods, sparklines
from topiclab.labels import Labels
from topiclab.periods import split_periods


def test_a_line_starts_from_zero_and_a_period_of_few_posts_is_a_gap():
    days = {"2023-01-01": (1, 1), "2024-01-01": (5, 20), "2024-01-02": (10, 20), "2024-01-03": (2, 2)}
    days["2024-01-05"] = 0, 20
    times = [day for day, (_, total) in days.items() for _ in range(total)]
    dataset = topiclab.read(pd.DataFrame({"text": "a post", "time": times}), text_column="text")
    of_post = np.concatenate([np.arange(total) >= own for own, total in days.values()]).astype(int)
    shares = Labels(dataset, "topic", ["a", "b"], of_post).shares(split_periods(dataset.times, "day"))
    line = re.findall(r' d="(.*?)"', sparklines(drawn_periods(shares), {"a": "red"})["a"])[-1]
    assert line == "M2.0,15.0 31.0,2.0h0M118.0,28.0h0"
