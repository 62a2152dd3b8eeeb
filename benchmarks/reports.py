"""`benchmarks.pages`, for just the pages and files that staff read about a class."""

from benchmarks.pages.__main__ import main

if __name__ == "__main__":
    main(default_map={"only": r"^(reports|grades|exports|corrections|marking|regrades)\."})
