"""Reading plans typed in a test."""

from textwrap import dedent

from keystone.plans.read import parse_plan


def plan_of(text, path="plan.md", headings=()):
    return parse_plan(dedent(text).lstrip("\n"), path, headings)


def texts_of(text, path="plan.md", headings=()):
    """Each criterion's text by its id, which must not repeat."""
    criteria = plan_of(text, path, headings).criteria
    texts = {criterion.id: criterion.text for criterion in criteria}
    assert len(texts) == len(criteria), [criterion.id for criterion in criteria]
    return texts


def done(body):
    """The criteria of a plan whose only section is `body`."""
    return plan_of("## Done criteria\n" + dedent(body)).criteria
