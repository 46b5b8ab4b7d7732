"""Where an engine is, and how each side proves who it is."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from kephex_es.errors import UsageError

_PLACE = ("url", "cloud_id")
_IDENTITY = ("api_key", "user", "password")
_TRUST = ("ca_file", "fingerprint")
_PARTS = _PLACE + _IDENTITY + _TRUST


@dataclass(frozen=True)
class Address:
    """An engine and the credentials for it. Certificates are always verified.

    Credentials written into `url` are moved to `user` and `password`, so `url` is always safe to show.
    """

    url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    """The encoded key, or ``id:key``."""
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    cloud_id: str | None = None
    ca_file: str | Path | None = None
    """The certificate of the authority that signed the engine's own."""
    fingerprint: str | None = None
    """The SHA-256 fingerprint of that authority's certificate, in place of `ca_file`."""

    def __post_init__(self) -> None:
        if self.url is not None:
            url, user, password = _split_credentials(self.url)
            for name, value in {"url": url, "user": self.user or user, "password": self.password or password}.items():
                object.__setattr__(self, name, value)

    def with_environment(self) -> Self:
        """Fill what was left out from ``KEPHEX_URL``, ``KEPHEX_API_KEY`` and so on.

        What was given wins as a whole: a user given here is not joined by an API key from the environment.
        If the environment names another server than this one, its credentials are for that server, and stay unused.
        """
        outer = Address(**{name: os.environ.get(f"KEPHEX_{name.upper()}") or None for name in _PARTS})
        is_elsewhere = not (self.is_local or outer.is_local) and (self.url, self.cloud_id) != (
            outer.url,
            outer.cloud_id,
        )
        if is_elsewhere:
            return self
        taken = [name for group in (_PLACE, _IDENTITY, _TRUST) if not self._gives(group) for name in group]
        if self.user and not self.password and outer.user in (None, self.user):
            taken.append("password")
        return replace(self, **{name: getattr(outer, name) for name in taken})

    @property
    def is_local(self) -> bool:
        """Whether no server is named, so that the local engine is meant."""
        return not self._gives(_PLACE)

    def check(self) -> None:
        """Refuse parts that contradict each other, or that would silently go unused."""
        if self.is_local and self._gives(_IDENTITY + _TRUST):
            raise UsageError("Credentials or a certificate were given, but no server. Add --url or --cloud-id.")
        for one, other in (_PLACE, ("api_key", "user"), _TRUST):
            if getattr(self, one) and getattr(self, other):
                raise UsageError(f"Give --{one} or --{other}, not both.".replace("_", "-"))
        if bool(self.user) != bool(self.password):
            raise UsageError("A user and a password go together. Give --user, and set KEPHEX_PASSWORD.")
        if self._gives(_TRUST) and self.url and self.url.startswith("http:"):
            raise UsageError(f"{self.url} has no certificate to verify. Start the URL with https://.")
        if self.fingerprint and not re.fullmatch(r"(:?[0-9a-fA-F]{2}){32}", self.fingerprint):
            raise UsageError("The fingerprint must be SHA-256: 64 hexadecimal digits, with or without colons.")

    def headers(self) -> dict[str, str]:
        if self.user:
            return {"authorization": f"Basic {_base64(f'{self.user}:{self.password}')}"}
        if not self.api_key:
            return {}
        key = self.api_key.strip().removeprefix("ApiKey ")
        if not re.fullmatch(r"[!-~]+", key):
            raise UsageError("The API key holds a space or a character that no key has. Copy it again.")
        return {"authorization": f"ApiKey {_base64(key) if ':' in key else key}"}

    def _gives(self, names: tuple[str, ...]) -> bool:
        return any(getattr(self, name) for name in names)


def _split_credentials(url: str) -> tuple[str, str | None, str | None]:
    """The URL without its user and password, and those two. No message quotes a URL that may still hold them."""
    scheme, separator, rest = url.strip().partition("://")
    if not separator or scheme.lower() not in ("http", "https"):
        raise UsageError("The URL must start with http:// or https://, as in http://localhost:9200.")
    credentials, _, place = rest.rpartition("@")  # generated passwords hold unescaped "/", "#" and "@"
    user, _, password = credentials.partition(":")
    try:
        parts = urlsplit(f"//{place}")
        usable = parts.hostname and parts.port != 0 and not (parts.query or parts.fragment)
    except ValueError:
        usable = False
    if not usable or re.search(r"\s", place):
        raise UsageError("The URL must have the form https://HOST:PORT, followed by a path at most.")
    return f"{scheme.lower()}://{place.rstrip('/')}", unquote(user) or None, unquote(password) or None


def _base64(text: str) -> str:
    return b64encode(os.fsencode(text)).decode()
