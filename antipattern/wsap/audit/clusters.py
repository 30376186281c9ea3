"""The estate's clusters, which an audit takes over from the previous one so that names and links hold.

NumPy is loaded only when services are clustered, since workers must not be forked once it has started threads.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from wsap.support.stored import require
from wsap_metrics.text.service_words import ServiceWords

if TYPE_CHECKING:
    from wsap.clustering import Cluster, Clustering

# Once this share of the services has joined the clusters after they were made, they are made afresh.
_MOST_JOINED = 1 / 3


class EarlierClusters(NamedTuple):
    # By number.
    words: dict[int, tuple[str, ...]]
    # By path: the fields of a `Placement`.
    placements: dict[str, tuple[int, float, float, float]]
    joined: int


class EstateClusters(NamedTuple):
    clustering: "Clustering"
    # How many services have joined since the clusters were made. None if this audit made them.
    joined: int | None


def earlier_clusters(report: Mapping[str, Any]) -> EarlierClusters:
    words = {
        int(cluster["number"]): tuple(map(str, cluster["words"])) for cluster in report.get("clusters", ())
    }
    placements = {
        entry["path"]: (
            int(place["cluster"]),
            float(place["membership"]),
            float(place["x"]),
            float(place["y"]),
        )
        for entry in report["contracts"]
        if (place := entry.get("cluster")) and place["cluster"] in words
    }
    require(all(0 <= share <= 1 for _, *shares in placements.values() for share in shares))
    return EarlierClusters(words, placements, int(report.get("joined_clusters") or 0))


def cluster_estate(
    services: Sequence[ServiceWords], earlier_paths: Sequence[str], earlier: EarlierClusters | None
) -> EstateClusters:
    from threadpoolctl import threadpool_limits

    from wsap.clustering import Cluster, Clustering, Placement, cluster_services
    from wsap.clustering.grouping import place_beside

    # Sums must not depend on how many threads share them.
    with threadpool_limits(1):
        known = [earlier.placements.get(path) if earlier else None for path in earlier_paths]
        newcomers = sum(not place and any(words.parts) for place, words in zip(known, services, strict=True))
        if not (earlier and any(known)) or earlier.joined + newcomers > _MOST_JOINED * len(services):
            return EstateClusters(cluster_services(services), None)
        placements = place_beside(services, [Placement(*place) if place else None for place in known])
    sizes = Counter(placement.cluster for placement in placements if placement)
    clusters = [Cluster(number, size, earlier.words[number]) for number, size in sorted(sizes.items())]
    return EstateClusters(Clustering(clusters, placements), earlier.joined + newcomers)


def link_name(cluster: "Cluster") -> str:
    """What a link calls a cluster. A number alone would lead to other services once clusters are made afresh."""
    return "-".join([str(cluster.number), *cluster.words[:2]])
