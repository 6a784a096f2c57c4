"""Finishes the rows of the query modules on departments, in the same way for either store."""

import math
from collections import defaultdict
from collections.abc import Sequence

from dxgraph.kb.links import origins_in_text
from dxgraph.queries.runners import Rows, Runner
from dxgraph.schema.rows import DepartmentOrigin, RankedDepartment

_STATUSES = ("validated", "imported", "unconfirmed")
_LEADING = 3


def for_findings(runner: Runner, findings: Sequence[str]) -> list[RankedDepartment]:
    """Each finding shares one point among its diseases, so that a rare one tells more than a common one."""
    shares: dict[str, list[float]] = defaultdict(list)
    by_department: dict[str, Rows] = defaultdict(list)
    for finding in findings:
        rows = runner.run("departments_for", finding=finding)
        diseases = {row["disease_id"] for row in rows}
        for disease in diseases:
            shares[disease].append(1 / len(diseases))
        for row in rows:
            by_department[row["department_id"]].append(row | {"finding": finding})
    # A disease that has several of the findings must outweigh the many that have one each.
    weights = {disease: math.fsum(own) * len(own) ** 2 for disease, own in shares.items()}
    total = math.fsum(weights.values())
    ranked = []
    for id, rows in by_department.items():
        names = {row["disease_id"]: row["disease"] for row in rows}
        heaviest = sorted(names, key=lambda disease: (-weights[disease], disease))
        matched, statuses = ({row[column] for row in rows} for column in ("finding", "status"))
        ranked.append(
            RankedDepartment(
                department=rows[0]["department"],
                score=round(math.fsum(weights[disease] for disease in names) / total, 6),
                findings=[finding for finding in findings if finding in matched],
                diseases=len(names),
                leading=[names[disease] for disease in heaviest[:_LEADING]],
                statuses=[status for status in _STATUSES if status in statuses],
                department_id=id,
            )
        )
    return sorted(ranked, key=lambda one: (-one.score, one.department_id))


def of_disease(runner: Runner, disease: str) -> list[DepartmentOrigin]:
    return [
        DepartmentOrigin(department=row["department"], **origin, department_id=row["department_id"])
        for row in runner.run("departments_of", disease=disease)
        for origin in origins_in_text(row["origins"])
    ]
