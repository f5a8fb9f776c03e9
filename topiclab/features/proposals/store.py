"""The proposals for a saved run. They stay in its folder, and only those that are accepted travel with it."""

from collections.abc import Collection, Mapping
from pathlib import Path

from topiclab.errors import InputError
from topiclab.features.proposals.questions import Kind, Proposal
from topiclab.store.damage import OPTIONAL, read_optional, reading
from topiclab.store.files import locked, write_json
from topiclab.store.workspace import Workspace


def load_proposals(workspace: Workspace, item: str, kind: Kind) -> dict[str, Proposal]:
    with reading(path := _file(workspace, item, kind), OPTIONAL):
        return {subject: Proposal(*map(str, saved)) for subject, saved in read_optional(path).items()}


def change_proposals(
    workspace: Workspace, item: str, kind: Kind, add: Mapping[str, Proposal] = {}, discard: Collection[str] = ()
) -> None:
    with locked(workspace.root):
        if not (path := _file(workspace, item, kind)).parent.exists():
            raise InputError("This run has been deleted.")
        proposals = {**load_proposals(workspace, item, kind), **add}
        write_json(path, {subject: proposal for subject, proposal in proposals.items() if subject not in discard})


def _file(workspace: Workspace, item: str, kind: Kind) -> Path:
    return workspace.folder("runs", item) / f"proposed_{kind}.json"
