"""Making sure that the account sees all that a run is about to write back."""

import re
import secrets

from kephex_es.engine import Connection, RefusedError, path
from kephex_es.errors import KephexError, NotFoundError

_RESTRICTED = re.compile("field or document level security|FLS or DLS")


def require_full_view(connection: Connection, index: str) -> None:
    """Both engines refuse such an account any update, so one that matches no document asks without changing a thing."""
    try:
        connection.request("POST", path(index, "_update", secrets.token_hex(16)), {"doc": {}})
    except NotFoundError:
        return
    except RefusedError as error:
        if _RESTRICTED.search(error.reason):
            raise KephexError(
                f"This account sees only part of {index!r} (field- or document-level security), and writing that "
                "back would lose the rest. Use an account that sees all of it."
            ) from None
        if error.is_passing or error.kind == "security_exception":  # other refusals come after the check of rights
            raise
