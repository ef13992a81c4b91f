"""What a store's error means: try again, stop the run, or blame the file.

Each client has exception types of its own, and wraps those of the libraries under it. They are
known here by name, since importing a client takes long and most are not installed.
"""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from whosaid.files.locations import WEB, bucket_of, explained, locate
from whosaid.model.problems import (
    DeniedError,
    InputError,
    OutputError,
    StorageError,
    WhosaidError,
    chain_of,
)

Result = TypeVar("Result")

PATIENCE = 15.0
"""Seconds after which no further try starts. A client may itself retry for longer."""

_PASSING_STATUSES = {408, 425, 429, *range(500, 600)} - {501, 505}
_PASSING_CODES = {"RequestTimeout", "ConditionalRequestConflict", "OperationAborted"}
_PASSING_ERRNOS = {errno.EIO, errno.ESTALE, errno.ENOTCONN, errno.EMFILE, errno.ENFILE}
_PASSING_ERRNOS |= {errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTDOWN, errno.EHOSTUNREACH}
_PASSING_TYPES = {
    *("ConnectionError", "TimeoutError", "IncompleteRead", "gaierror"),  # Python's, and others'.
    *("ClientConnectionError", "ClientPayloadError", "HttpProcessingError"),  # aiohttp
    *("HTTPClientError", "IncompleteReadError", "ResponseParserError"),  # botocore
    *("FlexibleChecksumError", "ChecksumError", "TransportError", "ServerError"),
}
_CREDENTIAL_CODES = {"InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken"}
_CREDENTIAL_TYPES = {
    *("NoCredentialsError", "PartialCredentialsError", "CredentialRetrievalError"),
    *("ProfileNotFound", "SSOError", "TokenRetrievalError", "GoogleAuthError"),
}
_GIVING_CREDENTIALS = {
    "s3": "set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    "gs": "run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS",
}


class _PassingError(StorageError):
    """The same request may work in a moment."""


def retried(
    url: str, action: Callable[[], Result], blame: type[WhosaidError] = InputError
) -> Result:
    """Do something with a store, again if need be. If the store stays down: `StorageError`."""

    def attempt() -> Result:
        with explained(url, blame), _understood(url, blame):
            return action()

    try:
        return attempt()
    except _PassingError as error:
        import logging

        logging.getLogger("whosaid").warning("%s; trying again", error)
    import tenacity

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(_PassingError),
        wait=tenacity.wait_exponential_jitter(PATIENCE / 30, jitter=PATIENCE / 30),
        stop=tenacity.stop_before_delay(PATIENCE),
        reraise=True,
    )
    try:
        return retrying(attempt)
    except _PassingError as error:
        raise StorageError(f"{error.problem.cause}, and retrying did not help", url) from None


def no_credentials(kind: str) -> str:
    return f"the credentials are missing, wrong or expired; {_GIVING_CREDENTIALS[kind]}"


def status_of(error: BaseException) -> int | None:
    """The HTTP status behind an error, if any."""
    for link in chain_of(error):
        status = _response(link, "ResponseMetadata").get("HTTPStatusCode")
        status = status or getattr(link, "status", None) or getattr(link, "code", None)
        if isinstance(status, int) and 400 <= status < 600:
            return status
    return None


def check_bucket(url: str) -> None:
    """Raise the client's error if a bucket is missing or will not take the credentials."""
    if bucket := bucket_of(url):
        fs, _ = locate(bucket.url)
        try:
            if bucket.kind == "s3":
                fs.call_s3("list_objects_v2", Bucket=bucket.name, MaxKeys=1)
            else:
                fs.call("GET", "b/{}/o", bucket.name, maxResults=1)
        except FileNotFoundError:
            raise _NoBucketError(f"the bucket {bucket.name} does not exist") from None
        except Exception as error:
            if _is_passing(error) or _lacks_credentials(error):
                raise


class _NoBucketError(Exception):
    pass


@contextmanager
def _understood(url: str, blame: type[WhosaidError]) -> Iterator[None]:
    try:
        try:
            yield
        except OSError as error:
            # These do not say whether it is the object, the bucket or the credentials.
            if isinstance(error, FileNotFoundError) or status_of(error) in (400, 403):
                check_bucket(url)
            raise
    except WhosaidError:
        raise
    except Exception as error:
        _raise_for(error, url, blame)


def _raise_for(error: Exception, url: str, blame: type[WhosaidError]) -> NoReturn:
    bucket, status = bucket_of(url), status_of(error)
    denied = OutputError if blame is OutputError else DeniedError
    if isinstance(error, _NoBucketError):
        raise blame(str(error), url) from None
    if _is_passing(error):
        raise _PassingError(_account(error), url) from None
    if bucket and _lacks_credentials(error):
        raise StorageError(no_credentials(bucket.kind), url) from None
    if bucket and (status == 403 or str(error).startswith("Forbidden")):
        needs = "create objects" if blame is OutputError else "list and read objects"
        raise denied(f"permission denied; the account must be allowed to {needs}", url) from None
    if url.startswith(WEB) and status:
        raise (denied if status in (401, 403) else blame)(_account(error), url) from None
    raise error


def _is_passing(error: BaseException) -> bool:
    kinds = _kinds(error)
    if isinstance(error, FileNotFoundError) or "SSLCertVerificationError" in kinds:
        return False
    if status := status_of(error):
        # aiohttp gives 400 for an answer that it could not parse.
        is_garbled = "HttpProcessingError" in kinds
        return status in _PASSING_STATUSES or is_garbled or bool(_codes(error) & _PASSING_CODES)
    return bool(kinds & _PASSING_TYPES) or getattr(error, "errno", None) in _PASSING_ERRNOS


def _lacks_credentials(error: BaseException) -> bool:
    named = _kinds(error) & _CREDENTIAL_TYPES or _codes(error) & _CREDENTIAL_CODES
    return bool(named) or status_of(error) == 401


def _account(error: BaseException) -> str:
    """In our own words, since a client's may hold a signed URL."""
    if status := status_of(error):
        from http.client import responses

        return f"the server answered {status} {responses.get(status, '')}".strip()
    if any("Timeout" in kind for kind in _kinds(error)):
        return "the server did not answer in time"
    if type(error) is OSError and error.strerror:
        return error.strerror
    if "gaierror" in _kinds(error):
        return "the host's name could not be looked up"
    if "ConnectionRefusedError" in _kinds(error):
        return "the connection was refused"
    return "the connection broke"


def _kinds(error: BaseException) -> set[str]:
    return {kind.__name__ for link in chain_of(error) for kind in type(link).__mro__}


def _codes(error: BaseException) -> set[Any]:
    return {_response(link, "Error").get("Code") for link in chain_of(error)}


def _response(error: BaseException, part: str) -> dict[str, Any]:
    """A part of S3's answer, which botocore's errors carry."""
    response = getattr(error, "response", None)
    return response.get(part, {}) if isinstance(response, dict) else {}
