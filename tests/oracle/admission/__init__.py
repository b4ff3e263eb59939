"""What kubectl and the API server make of a text: the quantity, yaml, pods and admission suites."""

from collections.abc import Iterator

from admission.decoding import decode, decode_many
from admission.observer import Observer
from lab.cases import Answer, Case
from lab.cluster import Cluster
from lab.releases import Release

# About the fastest.
BATCH = 40


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    with Cluster(release.binaries()) as cluster:
        observer = Observer(cluster)
        for start in range(0, len(cases), BATCH):
            batch = cases[start : start + BATCH]
            # Only a call of its own puts a text through kubectl's strict validation, which is the yaml suite's topic.
            together = iter(decode_many(cluster, [case.input for case in batch if case.topic != "yaml"]))
            decoded = [decode(cluster, case.input) if case.topic == "yaml" else next(together) for case in batch]
            yield from observer.observe(batch, decoded)
