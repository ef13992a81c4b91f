"""A remote file's bytes as they are stored, in one request and up to the limit.

fsspec's files read ranges up to the listed size. For an object stored with gzip content encoding,
that is the compressed size, while the client or Cloud Storage hands over the unpacked bytes.
"""

from typing import Any

from whosaid.files.locations import WEB, bucket_of, locate
from whosaid.model import limits
from whosaid.model.problems import InputError

SILENCE = 60.0
"""Seconds to wait for a server's next bytes."""


def download(url: str) -> bytes:
    from fsspec.asyn import sync

    fs, path = locate(url)
    if url.startswith(WEB):
        session = sync(fs.loop, fs.set_session)
        return bytes(sync(fs.loop, _get, url, session, fs.encode_url(path), fs.kwargs))
    info, bucket = fs.info(path), bucket_of(url)
    check_size(info["size"] or 0, url)
    if bucket and bucket.kind == "gs" and info.get("contentEncoding"):
        # gcsfs would unpack it without a limit, and not notice if its end is missing.
        options: dict[str, Any] = {"headers": {}}
        fs.credentials.apply(options["headers"])
        if payer := fs.requester_pays:
            options["params"] = {"userProject": fs.project if payer is True else payer}
        return bytes(sync(fs.loop, _get, url, fs.session, fs.url(path), options))
    return bytes(fs.cat_file(path))


def check_size(size: int, url: str) -> None:
    if size > limits.FILE_BYTES:
        limit = limits.FILE_BYTES >> 20
        raise InputError(f"is over the limit of {limit} MiB unpacked; split it", url)


async def _get(url: str, session: Any, address: Any, options: dict[str, Any]) -> bytes:
    import aiohttp

    timeout = aiohttp.ClientTimeout(sock_connect=SILENCE, sock_read=SILENCE)
    headers = {**options.get("headers", {}), "Accept-Encoding": "gzip"}
    options = {"timeout": timeout} | options | {"headers": headers, "auto_decompress": False}
    chunks, size = [], 0
    async with session.get(address, **options) as response:
        if response.status == 404:
            raise FileNotFoundError(url)
        response.raise_for_status()
        async for chunk in response.content.iter_any():
            chunks.append(chunk)
            check_size(size := size + len(chunk), url)
    return b"".join(chunks)
