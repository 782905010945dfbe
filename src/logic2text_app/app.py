"""The web page. `logic2text serve` calls `serve`, and a Hugging Face Space runs this file."""

import os
from tempfile import TemporaryDirectory

import gradio as gr

from logic2text_app import access, components, form_tab, pairs_tab, table_tabs, uploads
from logic2text_app.background_model import BackgroundModel


def serve(model: str | None = None, host: str | None = None, port: int | None = None, rules_only: bool = False) -> None:
    """Serve the page until the process is interrupted.

    Args:
        model: A trained model's folder or Hub id. By default, the model in the package.
        host: The address to listen at. By default, the one that a Space sets, or else loopback.
        port: The port. By default, the first free one from 7860.
        rules_only: Whether to load no model.
    """
    # Gradio's own folder for uploads is open to all users, and is not emptied if it stops while a tab is open.
    with TemporaryDirectory(prefix="logic2text-") as folder:
        os.environ[uploads.FOLDER_VARIABLE] = folder
        page = _build(None if rules_only else BackgroundModel(model))
        print(f"The page is at {_launch(page, host, port)} (Ctrl+C stops it)", flush=True)
        page.block_thread()


def _build(model: BackgroundModel | None) -> gr.Blocks:
    expiry = (uploads.SECONDS_BETWEEN_SWEEPS, uploads.SECONDS_KEPT)
    with gr.Blocks(title="logic2text", analytics_enabled=False, delete_cache=expiry) as page:
        gr.Markdown("# logic2text\nSentences that say exactly what a table or a logical form says.")
        with gr.Tabs(overflow_behavior="wrap"):
            with gr.Tab("Describe a table"):
                # The model loads no sooner, since importing torch would hold up the first answer.
                table_tabs.DESCRIBE.build(after_answer=model.start_loading if model else lambda: None)
            with gr.Tab("Compare"):
                table_tabs.COMPARE.build()
            with gr.Tab("Write from a form"):
                form_tab.build(model)
            with gr.Tab("Audit pairs"):
                pairs_tab.AUDIT.build()
    return page


def _launch(page: gr.Blocks, host: str | None, port: int | None) -> str:
    _, address, _ = page.launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        footer_links=[],
        max_file_size=uploads.MAX_BYTES,
        app_kwargs=access.APP_OPTIONS,
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css_paths=components.STYLE_SHEET,
        quiet=True,
        prevent_thread_lock=True,
    )
    return address


if __name__ == "__main__":
    serve()
