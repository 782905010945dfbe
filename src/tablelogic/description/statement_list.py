"""What `describe`, `compare` and `refresh` return."""

from tablelogic.description.statement import Statement


class Statements(list[Statement]):
    """A list of statements that prints as its sentences, and shows them with their charts in a notebook."""

    def __str__(self) -> str:
        return "\n".join(statement.text for statement in self)

    def _repr_html_(self) -> str:
        from tablelogic.description.page import render_for_notebook

        return render_for_notebook(self)
