"""The model, which loads while the page already answers."""

import sys
from threading import Event, Thread
from typing import Any


class BackgroundModel:
    def __init__(self) -> None:
        self._pipeline: Any = None
        self._settled = Event()

    @property
    def is_loading(self) -> bool:
        return not self._settled.is_set()

    def start_loading(self, name: str | None) -> None:
        Thread(target=self._load, args=(name,), daemon=True).start()

    def wait(self) -> Any:
        """The pipeline, or None if it could not be loaded."""
        self._settled.wait()
        return self._pipeline

    def _load(self, name: str | None) -> None:
        try:
            from logic2text import Logic2TextPipeline
            from logic2text.loading import DEFAULT_MODEL, load_trained

            self._pipeline = Logic2TextPipeline(*load_trained(name or DEFAULT_MODEL))
        except Exception as error:  # whatever the cause, the rules go on; it may name paths, so no visitor sees it
            print(f"warning: the page runs without a model: {error}", file=sys.stderr, flush=True)
        finally:
            self._settled.set()
