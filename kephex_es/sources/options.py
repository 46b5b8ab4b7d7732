"""What the user may say about how input is read."""

from dataclasses import dataclass

from kephex_es.errors import UsageError


@dataclass(frozen=True)
class ReadOptions:
    """Fields are dotted paths, such as ``article.body``. Those left out are found by their usual names."""

    id_field: str | None = None
    title_field: str | None = None
    text_fields: tuple[str, ...] = ()
    encoding: str | None = None
    """Of text files that do not declare their own; UTF-8 by default."""
    format: str | None = None
    """Such as ``csv``; by default a file's name decides, or else its first bytes."""

    def __post_init__(self) -> None:
        named = [self.text_fields] if isinstance(self.text_fields, str) else self.text_fields or ()
        object.__setattr__(self, "text_fields", tuple(dict.fromkeys(named)))
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError, ValueError:
            raise UsageError(f"Unknown encoding {self.encoding!r}. Try utf-8, cp1252, latin-1 or utf-16.") from None
