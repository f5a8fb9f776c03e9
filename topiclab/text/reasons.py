"""Why preparation leaves a post out. Saved runs and the `left_out` column hold these values, so they never change."""

UNDATED = "no date"
TOO_EARLY = "before the chosen dates"
TOO_LATE = "after the chosen dates"
NO_KEYWORD = "none of the chosen keywords"
EXCLUDED_KEYWORD = "an excluded keyword"
OTHER_ROWS = "not among the chosen rows"
OUTSIDE_SUBSET = frozenset({UNDATED, TOO_EARLY, TOO_LATE, NO_KEYWORD, EXCLUDED_KEYWORD, OTHER_ROWS})
"""The user left these posts out. For any other reason, a post was wanted but has no word to model."""

BARE_REPOST = "a repost without a comment"
NO_WORDS = "only links, handles or symbols"
STOP_WORDS = "only stop words"
RARE_WORDS = "only rare words"
RARE_OR_COMMON_WORDS = "only rare or very common words"
UNKNOWN_WORDS = "no word that the topics know"
