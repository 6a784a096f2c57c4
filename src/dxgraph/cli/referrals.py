"""A guidance as people read it in a terminal."""

from dxgraph.cli.display import wrapped
from dxgraph.schema.guidance import Guidance, Reason

_BASES = {"table": "a table", "corpus": "the corpus", "vocabulary": "the vocabulary", "name": "its name"}


def shown(guidance: Guidance) -> str:
    lines = [wrapped(("URGENT: " if guidance.urgent else "") + guidance.note, "")] if guidance.note else []
    lines += [wrapped(f'red flag: {flag.name} ("{flag.text}")', "   ") for flag in guidance.red_flags]
    for place, referral in enumerate(guidance.departments, 1):
        lines.append(wrapped(f"{place}. {referral.name} ({referral.score:.2f})", ""))
        lines += [wrapped(_reason(reason), "   ") for reason in referral.reasons]
    if guidance.alternatives:
        lines.append(
            wrapped("or: " + ", ".join(f"{a.name} ({a.score:.2f})" for a in guidance.alternatives), "")
        )
    for case in guidance.similar_cases:
        mistake = f" (once mistaken as {' | '.join(case.mistaken)})" if case.mistaken else ""
        lines.append(
            wrapped(f"like case {case.id} ({case.similarity:.2f}): {' | '.join(case.answer)}{mistake}", "")
        )
    if guidance.question:
        lines.append(wrapped(f"ask: {guidance.question}", ""))
    return "\n".join(lines)


def _reason(reason: Reason) -> str:
    steps = [f'"{reason.words}"', *(one.name for one in (reason.finding, reason.disease) if one)]
    bases = [_BASES.get(one, one) for one in reason.basis]
    basis = " and ".join(filter(None, (", ".join(bases[:-1]), *bases[-1:])))
    grounds = "; ".join(filter(None, (reason.status, basis and f"department from {basis}")))
    return " > ".join([*steps, reason.department]) + (f" [{grounds}]" if grounds else "")
