from topiclab.kernels.threads import in_threads, together


def test_work_that_is_nested_does_not_wait_for_itself(monkeypatch):
    monkeypatch.setenv("TOPICLAB_THREADS", "2")

    def both(number):
        return together(lambda: number, lambda: in_threads(str, range(number)))

    assert in_threads(both, [2, 3]) == [both(2), both(3)] == [(2, ["0", "1"]), (3, ["0", "1", "2"])]
