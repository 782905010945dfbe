"""What a visitor has entered on a tab that reads files. The browser keeps it, and sends it with each request."""

from typing import Literal, assert_never

from pydantic import BaseModel

from logic2text_app.uploads import ChosenFile


class Edit(BaseModel):
    """One change to a control.

    Attributes:
        kind: What the control sets: a file, an answer about a file, a choice of what to show, or a correction.
        subject: The drop zone of a file or an answer, or the column of a correction.
    """

    kind: Literal["file", "answer", "choice", "correction"]
    name: str = ""
    value: str = ""
    subject: str = ""
    file: ChosenFile | None = None


class Inputs(BaseModel):
    """Files and answers by drop zone, and corrections by file name, so that they outlast a change of file."""

    files: dict[str, ChosenFile] = {}
    answers: dict[str, dict[str, str]] = {}
    choices: dict[str, str] = {}
    corrections: dict[str, list[Edit]] = {}

    @property
    def current_corrections(self) -> list[Edit]:
        """The corrections for the files that are open, in the order in which they were made."""
        name = self.files[min(self.files)].name if self.files else ""
        return self.corrections.setdefault(name, [])

    def apply(self, edit: Edit) -> None:
        match edit.kind:
            case "file":
                self.files.pop(edit.subject, None)
                self.answers.pop(edit.subject, None)
                self.choices.clear()
                if edit.file:
                    # A visitor's own file is never paired with the example that the tab opened on.
                    self.files = {zone: file for zone, file in self.files.items() if not file.is_example}
                    self.files[edit.subject] = edit.file
            case "answer":
                self.answers.setdefault(edit.subject, {})[edit.name] = edit.value
            case "choice":
                self.choices[edit.name] = edit.value
            case "correction":
                self.current_corrections.append(edit)
            case _:
                assert_never(edit.kind)


class Request(BaseModel):
    """The inputs behind what the page shows, and the edits since. `moved` has the new path of each repeated upload."""

    inputs: Inputs = Inputs()
    edits: list[Edit] = []
    moved: dict[str, str] = {}

    def updated_inputs(self) -> Inputs:
        inputs = self.inputs.model_copy(deep=True)
        for edit in self.edits:
            inputs.apply(edit)
        for file in inputs.files.values():
            file.path = self.moved.get(file.path, file.path)
        return inputs
