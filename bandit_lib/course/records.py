"""What a check leaves in its output's metadata, for the progress report to read."""

from datetime import UTC, datetime
from typing import Literal, get_args

METADATA_KEY = "bandit_course"

Status = Literal["passed", "failed", "untried"]
STATUSES: tuple[Status, ...] = get_args(Status)


def record(exercise: str, status: Status) -> dict[str, dict[str, str]]:
    """Return the metadata for a verdict that is being shown."""
    fields = {"exercise": exercise, "status": status}
    if status != "untried":
        fields["time"] = datetime.now(UTC).isoformat()
    return {METADATA_KEY: fields}
