"""The web page. `logic2text serve` calls `serve`, and a Hugging Face Space runs this file."""

from pathlib import Path

import gradio as gr

from logic2text_app import access, form_tab, pairs_tab, table_tab, uploads
from logic2text_app.background_model import BackgroundModel

_VISITS_KEPT = 200
_SECONDS_TO_SWEEP = 600  # Gradio's own copy of an upload is needed only until we have ours
_MAX_WAITING = 100


def serve(model: str | None = None, host: str | None = None, port: int | None = None, rules_only: bool = False) -> None:
    """Runs until it is interrupted. Without a `host`, Gradio takes the one that a Space sets, or else loopback."""
    writer = BackgroundModel()
    with gr.Blocks(
        title="logic2text", analytics_enabled=False, delete_cache=(_SECONDS_TO_SWEEP, _SECONDS_TO_SWEEP)
    ) as page:
        gr.Markdown("# logic2text\nSentences that say exactly what a table or a logical form says.")
        with gr.Tabs(overflow_behavior="wrap"):
            with gr.Tab("Describe a table"):
                table_tab.build(page)
            with gr.Tab("Write from a form"):
                form_tab.build(None if rules_only else writer)
            with gr.Tab("Audit pairs"):
                pairs_tab.build()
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
    print(f"The page is at {address} (Ctrl+C stops it)", flush=True)
    if not rules_only:
        writer.start_loading(model)
    page.block_thread()


if __name__ == "__main__":
    serve()
