"""Write Logic2Text as a folder that stock `datasets.load_dataset` opens, ready to upload to the Hub."""

from pathlib import Path

from logic2text.builders import Logic2TextBuilder

if __name__ == "__main__":
    Logic2TextBuilder.main(card_path=Path(__file__).with_name("README.md"))
