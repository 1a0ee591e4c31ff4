"""The journals that `marlin generate` left in format 1.

Such a run drew all its rows in one sweep, in which the test rows were relatives of the training rows. It
is taken up by finishing that sweep, so that no label is solved twice, and training rows come from it alone.
"""


def job_in_format_1(plan: str) -> str:
    """The name that such a journal has, for the plan that now prints as this. It had no validation rows."""
    return f"data set in format 1: {plan.rpartition(', validation share')[0]}"
