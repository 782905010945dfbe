"""Write the natural corpus as a folder that stock `datasets.load_dataset` opens, ready to upload to the Hub."""

from pathlib import Path

from logic2text.builders import NaturalBuilder

if __name__ == "__main__":
    NaturalBuilder.main(card_path=Path(__file__).with_name("README.md"))
