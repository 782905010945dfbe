"""The web page. `logic2text serve` calls `serve`, and a Hugging Face Space runs this file."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import gradio as gr

from logic2text_app import access, form_tab, pairs_tab, table_tab, uploads
from logic2text_app.background_model import BackgroundModel

_VISITS_KEPT = 200
_SECONDS_TO_SWEEP = 600  # Gradio's own copy of an upload is needed only until we have ours
_MAX_WAITING = 100


def serve(model: str | None = None, host: str | None = None, port: int | None = None, rules_only: bool = False) -> None:
    """Runs until it is interrupted. Without a `host`, Gradio takes the one that a Space sets, or else loopback."""
    # Gradio's own folder for uploads is open to all users, and is not emptied if it stops while a tab is open.
    with TemporaryDirectory(prefix="logic2text-") as folder:
        os.environ["GRADIO_TEMP_DIR"] = folder
        page = _built(None if rules_only else BackgroundModel(model))
        print(f"The page is at {_launched(page, host, port)} (Ctrl+C stops it)", flush=True)
        page.block_thread()


def _built(model: BackgroundModel | None) -> gr.Blocks:
    with gr.Blocks(
        title="logic2text", analytics_enabled=False, delete_cache=(_SECONDS_TO_SWEEP, _SECONDS_TO_SWEEP)
    ) as page:
        gr.Markdown("# logic2text\nSentences that say exactly what a table or a logical form says.")
        with gr.Tabs(overflow_behavior="wrap"):
            with gr.Tab("Describe a table"):
                shown = table_tab.build(page)
            with gr.Tab("Write from a form"):
                form_tab.build(model)
            with gr.Tab("Audit pairs"):
                pairs_tab.build()
        if model:  # not sooner, since importing torch would hold up the first page
            shown.then(model.start_loading)
    return page


def _launched(page: gr.Blocks, host: str | None, port: int | None) -> str:
    _, address, _ = page.queue(api_open=False, max_size=_MAX_WAITING).launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        footer_links=[],
        max_file_size=uploads.MAX_BYTES,
        state_session_capacity=_VISITS_KEPT,
        app_kwargs=access.APP_OPTIONS,
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css_paths=Path(uploads.__file__).with_name("page.css"),
        quiet=True,
        prevent_thread_lock=True,
    )
    return address


if __name__ == "__main__":
    serve()
