"""Builds in which language models seem to have made some of the units."""

import pytest

from dxgraph.workers.referee import Referee

ODD_MODEL = 'o\'rg/m;1, "b" | <c> \\'
MADE_BY = [
    {"role": "extractor", "model": "org/small", "prompt": "0a1b2c3d"},
    {"role": "explainer", "model": ODD_MODEL, "prompt": "4e5f6a7b"},
    {"role": "validator", "model": "org/small", "prompt": "8c9d0e1f"},
]
LISTS = {
    "model_roles": ["extractor", "explainer", "validator"],
    "models": ["org/small", ODD_MODEL, "org/small"],
    "prompts": ["0a1b2c3d", "4e5f6a7b", "8c9d0e1f"],
}
WORDING = "In a model's words, "


def build_with_models(build, kb, **inputs):
    """Models make the units of pneumonia, and rules the others."""
    by_rules = Referee.units

    def units(referee, *arguments):
        made = by_rules(referee, *arguments)
        if referee.disease.name != "pneumonia":
            return made
        return [unit | {"made_by": MADE_BY, "explanation": WORDING + unit["explanation"]} for unit in made]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Referee, "units", units)
        build(kb, workers=1, **inputs)
    return kb
