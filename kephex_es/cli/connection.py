"""The options that name a server and an index."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kephex_es.cli.groups import Group

if TYPE_CHECKING:
    from kephex_es.engine import Address


def _address(
    url: Annotated[
        str | None, Option(metavar="URL", help="The engine. By default KEPHEX_URL, or else the local engine.")
    ] = None,
    api_key: Annotated[str | None, Option(metavar="KEY", help="An API key. Safer in KEPHEX_API_KEY.")] = None,
    user: Annotated[str | None, Option(metavar="NAME", help="A user name, or KEPHEX_USER.")] = None,
    password: Annotated[str | None, Option(metavar="TEXT", help="Its password. Safer in KEPHEX_PASSWORD.")] = None,
    cloud_id: Annotated[
        str | None, Option(metavar="ID", help="An Elastic Cloud deployment, or KEPHEX_CLOUD_ID.")
    ] = None,
    ca_file: Annotated[
        Path | None, Option(metavar="FILE", help="The certificate authority to trust, or KEPHEX_CA_FILE.")
    ] = None,
    fingerprint: Annotated[
        str | None, Option(metavar="SHA256", help="That authority's fingerprint, or KEPHEX_FINGERPRINT.")
    ] = None,
) -> "Address":
    from kephex_es.engine import Address

    return Address(url, api_key, user, password, cloud_id, ca_file, fingerprint)


Server = Annotated["Address", Group(_address, "Server")]
IndexName = Annotated[str, Option("--index", "-i", envvar="KEPHEX_INDEX", metavar="NAME", help="The index.")]
