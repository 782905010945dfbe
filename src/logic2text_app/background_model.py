"""The model, which loads while the page already answers."""

import sys
from threading import Lock, Thread
from typing import Any


class BackgroundModel:
    """Loads a pipeline on its own thread.

    Attributes:
        pipeline: The pipeline, or None while it loads and if it could not be loaded.
        is_loading: True until loading has ended, with or without a pipeline.
        lock: Hold it while the pipeline runs, since visitors are served on several threads.
    """

    def __init__(self, name: str | None) -> None:
        self.pipeline: Any = None
        self.is_loading = True
        self.lock = Lock()
        self._name, self._started = name, Lock()

    def start_loading(self) -> None:
        """Start loading, unless it has started."""
        if self._started.acquire(blocking=False):
            Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        try:
            from logic2text import Logic2TextPipeline
            from logic2text.loading import DEFAULT_MODEL, load_trained

            self.pipeline = Logic2TextPipeline(*load_trained(self._name or DEFAULT_MODEL))
        except Exception as error:  # whatever the cause, the rules go on; it may name paths, so no visitor sees it
            print(f"warning: the page runs without a model: {error}", file=sys.stderr, flush=True)
        finally:
            self.is_loading = False
