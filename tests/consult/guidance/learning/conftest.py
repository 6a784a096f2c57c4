import random

import pytest

from dxgraph.schema.visits import Lesson, Visit


class Clinic:
    """Makes up visits, whose complaints belong to known departments."""

    def __init__(self, complaints, template):
        self.complaints, self._template = complaints, template
        self.departments = list(complaints)

    def visit(self, *complaints, after="", **facts):
        said = self._template.format(", ".join(complaints))
        return Visit(said + after, ((0, len(said)),), **facts)

    def lessons(self, count, departments=None, seed=0):
        chance, departments = random.Random(seed), departments or self.departments
        lessons = []
        for number in range(count):
            department = departments[number % len(departments)]
            visit = self.visit(*chance.sample(self.complaints[department], 2), age=chance.randrange(18, 80))
            lessons.append(Lesson(f"v{seed}-{number}", "North", f"p{seed}-{number}", visit, (department,)))
        return lessons


@pytest.fixture(scope="session")
def english():
    complaints = {
        "Dermatology": [
            "itchy patches",
            "flaking scalp",
            "a changing mole",
            "warts",
            "hives",
            "brittle nails",
        ],
        "Eye Clinic": ["blurred sight", "floaters", "watering eyes", "a stye", "halos", "double vision"],
        "Orthopaedics": ["a stiff knee", "sore heels", "a frozen shoulder", "backache", "bunions", "a limp"],
    }
    return Clinic(complaints, "Lately I have had {}.")


@pytest.fixture(scope="session")
def chinese():
    complaints = {
        "皮肤科专业": ["身上起疹子", "头皮脱屑", "痣变大", "长疣", "风团", "指甲变脆"],
        "眼科专业": ["看东西模糊", "飞蚊", "迎风流泪", "针眼", "怕光", "重影"],
        "骨科专业": ["膝盖僵硬", "脚跟酸", "肩膀抬不起", "腰痛", "崴了踝", "走路跛"],
    }
    return Clinic(complaints, "这几天{}。")


@pytest.fixture(params=["english", "chinese"])
def clinic(request):
    return request.getfixturevalue(request.param)
