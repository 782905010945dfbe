"""The model, which loads while the page already answers."""

import sys
from threading import Event, Lock, Thread
from typing import Any


class BackgroundModel:
    def __init__(self, name: str | None) -> None:
        self._name = name
        self._pipeline: Any = None
        self._started, self._settled = Lock(), Event()

    @property
    def is_loading(self) -> bool:
        return not self._settled.is_set()

    def start_loading(self) -> None:
        if self._started.acquire(blocking=False):
            Thread(target=self._load, daemon=True).start()

    def wait(self) -> Any:
        """The pipeline, or None if it could not be loaded."""
        self.start_loading()
        self._settled.wait()
        return self._pipeline

    def _load(self) -> None:
        try:
            from logic2text import Logic2TextPipeline
            from logic2text.loading import DEFAULT_MODEL, load_trained

            self._pipeline = Logic2TextPipeline(*load_trained(self._name or DEFAULT_MODEL))
        except Exception as error:  # whatever the cause, the rules go on; it may name paths, so no visitor sees it
            print(f"warning: the page runs without a model: {error}", file=sys.stderr, flush=True)
        finally:
            self._settled.set()
