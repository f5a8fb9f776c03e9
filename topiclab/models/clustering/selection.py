"""Choosing clusters from HDBSCAN's tree, so that none holds most of the posts only because others lie far away.

HDBSCAN keeps a cluster if its mass, Σ over its posts of (λ at which the post leaves − λ at the cluster's birth) with λ
for density, exceeds that of its best parts. The root is never kept. But beside one far island, all the other posts are
a cluster that is born at λ ≈ 0, and so outweighs the very parts that would have been chosen without the island.
"""

from __future__ import annotations

import numpy as np

from topiclab.result import NO_TOPIC

GIANT_SHARE = 0.25
_ROOT = 0


def select_clusters(tree: np.ndarray, giant_share: float) -> np.ndarray:
    """Each post's cluster by excess of mass, with a handicap for one that holds over `giant_share` of the posts.

        it stays whole only if  mass of its parts ≤ its mass · (1 − its share) / 5

    The parts of real posts mostly have over a third of the mass. The lumps that UMAP makes of an even cloud have a few
    hundredths, so a few subjects with no topics inside stay whole, but nothing that has parts can hold nearly all.

    `tree` is hdbscan's condensed tree: a row for each post or cluster (`child`) as it leaves a `parent`. Clusters are
    numbered on from the posts, parents first.
    """
    n_posts = tree["parent"].min()
    parents, children, density = tree["parent"] - n_posts, tree["child"] - n_posts, tree["lambda_val"].clip(max=1e12)
    is_cluster, n_nodes = children >= 0, parents.max() + 1
    parent, size, birth = np.zeros(n_nodes, int), np.zeros(n_nodes, int), np.zeros(n_nodes)
    for column, values in ((parent, parents), (size, tree["child_size"]), (birth, density)):
        column[children[is_cluster]] = values[is_cluster]
    mass = np.bincount(parents, (density - birth[parents]) * tree["child_size"])

    mass_of_parts = np.zeros(n_nodes)
    for node in range(n_nodes - 1, _ROOT, -1):
        mass_of_parts[parent[node]] += max(mass[node], mass_of_parts[node])
    share = size / n_posts
    stays_whole = mass_of_parts <= mass * np.where(share > giant_share, (1 - share) / 5, 1)

    cluster_of, n_clusters = np.full(n_nodes, NO_TOPIC, np.int32), 0
    for node in range(_ROOT + 1, n_nodes):
        cluster_of[node] = cluster_of[parent[node]]
        if cluster_of[node] == NO_TOPIC and stays_whole[node]:
            cluster_of[node], n_clusters = n_clusters, n_clusters + 1
    labels = np.empty(n_posts, np.int32)
    labels[tree["child"][~is_cluster]] = cluster_of[parents[~is_cluster]]
    return labels
