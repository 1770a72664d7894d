"""Object stores, through pyarrow. Their settings have the names that Polars and Delta use."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from sqleval.errors import Error, suggest

SCHEMES = {
    "s3": "s3",
    "s3a": "s3",
    "gs": "gs",
    "gcs": "gs",
    "az": "az",
    "abfs": "az",
    "abfss": "az",
}
# Each store's settings, with pyarrow's name for them, and then their other common spellings.
SETTINGS = {
    "s3": {
        "aws_access_key_id": "access_key access_key_id key",
        "aws_secret_access_key": "secret_key secret_access_key secret",
        "aws_session_token": "session_token token",
        "aws_region": "region region_name aws_default_region",
        "aws_endpoint_url": "endpoint_override endpoint_url endpoint aws_endpoint",
        "aws_skip_signature": "anonymous skip_signature anon",
        "aws_virtual_hosted_style_request": "force_virtual_addressing virtual_hosted_style_request",
        "aws_allow_http": "_ allow_http",
    },
    "gs": {
        "google_base_url": "endpoint_override endpoint_url",
        "google_skip_signature": "anonymous skip_signature anon",
    },
    "az": {
        "azure_storage_account_name": "account_name",
        "azure_storage_account_key": "account_key azure_storage_access_key access_key",
        "azure_storage_sas_token": "sas_token sas_key azure_storage_sas_key",
        "azure_client_id": "client_id azure_storage_client_id",
        "azure_client_secret": "client_secret azure_storage_client_secret",
        "azure_tenant_id": "tenant_id azure_storage_tenant_id",
    },
}
FLAGS = ("anonymous", "force_virtual_addressing")
# Those that pyarrow does not take from the environment itself.
VARIABLES = {
    "s3": ("aws_endpoint_url", "aws_region", "aws_default_region"),
    "az": tuple(SETTINGS["az"])[:3],
}


def store_of(url: str) -> str | None:
    scheme = re.match(r"(\w+)://", url)
    return SCHEMES.get(scheme[1].lower()) if scheme else None


def settings(url: str, given: Mapping[str, Any] | None) -> dict[str, str]:
    """Under their first names."""
    store = store_of(url) or ""
    names = {
        each: name for name, others in SETTINGS[store].items() for each in (name, *others.split())
    }
    inherited = {name: os.environ.get(name.upper()) for name in reversed(VARIABLES.get(store, ()))}
    own = dict(given or {})
    found = {}
    for key, value in [*inherited.items(), *own.pop("client_kwargs", {}).items(), *own.items()]:
        if str(key).lower() not in names:
            raise Error(f'storage_options has no "{key}". {suggest(str(key), SETTINGS[store])}')
        if value not in (None, ""):
            found[names[key.lower()]] = (
                str(value).lower() if isinstance(value, bool) else str(value)
            )
    if endpoint := found.get("aws_endpoint_url"):
        found = {
            "aws_region": "us-east-1",
            "aws_allow_http": str(endpoint[:5] == "http:").lower(),
            **found,
        }
    return found


def opened(url: str, given: Mapping[str, Any] | None) -> tuple[Any, str]:
    """A file system, and the path in it. It finds missing keys as the store's own tools do."""
    from pyarrow import fs

    store, (bucket, _, key) = store_of(url) or "", url.split("://", 1)[1].partition("/")
    options: dict[str, Any] = {
        SETTINGS[store][name].split()[0]: value for name, value in settings(url, given).items()
    }
    options |= {name: options[name].lower() == "true" for name in FLAGS if name in options}
    options.pop("_", None)
    if (endpoint := urlsplit(options.get("endpoint_override", ""))).netloc:
        options |= {"scheme": endpoint.scheme, "endpoint_override": endpoint.netloc}
    if store == "az":
        bucket, _, host = bucket.partition("@")
        if not (account := host.partition(".")[0] or options.pop("account_name", None)):
            raise Error('Name the account, as in storage_options={"account_name": "mine"}.')
        options["account_name"] = account
        return fs.AzureFileSystem(**options), f"{bucket}/{key}"
    if store == "gs":
        return fs.GcsFileSystem(**options), f"{bucket}/{key}"
    region = options.pop("region", None) or fs.resolve_s3_region(bucket)
    return fs.S3FileSystem(region=region, **options), f"{bucket}/{key}"
