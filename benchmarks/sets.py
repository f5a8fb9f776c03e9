"""The five labelled sets, by the names of their files."""

TITLES = {
    "searchsnippets": "Snippets",
    "stackoverflow_full": "StackOverflow",
    "tweet": "Tweet",
    "googlenews": "GoogleNews",
    "thucnews_titles": "THUCNews",
}
LABELLED = [f"labelled_{name}" for name in TITLES]
