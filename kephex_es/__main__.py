"""``python -m kephex_es``."""

from kephex_es.cli import main

main()
