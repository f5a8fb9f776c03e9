"""How often intervals hold, and how often chance is named, in synthetic studies in which nothing differs.

python -m benchmarks.effects
"""

from tests.features.effects.studies import STUDIES, rates

if __name__ == "__main__":
    for study in STUDIES:
        print(study.__name__, "{:.1%} {:.1%}".format(*rates(study, 400)), flush=True)
