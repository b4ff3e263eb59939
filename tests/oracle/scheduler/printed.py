"""Cases whose input is what kubectl printed. That cannot be loaded back, so their manifests are kept here."""

from pathlib import Path

from lab.cases import Case, append_line, read_lines
from lab.describing import totals_by_node
from lab.manifests import render
from lab.objects import Json, collection, name_of
from scheduler.stage import Stage

ORIGINS = Path(__file__).with_suffix(".jsonl")
VIEWS = ("describe", "yaml", "json")


def origin(case: Case) -> tuple[str, str]:
    """The manifests behind a case, and how kubectl printed them. A new case brings its own."""
    if "view" in case.options:
        return case.input, case.options["view"]
    return next((line["manifests"], line["view"]) for line in read_lines(ORIGINS) if line["name"] == case.plain_name)


def keep_origin(case: Case) -> None:
    append_line(ORIGINS, {"name": case.name, "view": case.options["view"], "manifests": case.input})


def submit_and_print(stage: Stage, view: str) -> tuple[str, list[Json]]:
    """What a user would paste, and what the API and kubectl's own table say of each node."""
    described = stage.cluster.run("describe", "node")
    totals = totals_by_node(described)
    nodes = [
        {"name": name_of(node), **{key: node["status"][key] for key in ("capacity", "allocatable")}}
        | totals[name_of(node)]
        for node in stage.cluster.call("GET", collection("Node"))["items"]
    ]
    with stage.scheduler.paused():
        stage.submit()
        if view == "describe":
            return f"{described}---\n{render([stage.pod])}", nodes
        return stage.cluster.run("get", "nodes,pods", "-A", "-o", view), nodes
