"""Judging by people: the tasks, the stored answers, the judges' web app, and the scores."""
