"""Fetch a web page or a PDF, within limits of size, time and redirects."""

import codecs
import ipaddress
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException, responses
from io import BytesIO
from pathlib import PurePosixPath
from urllib.parse import urljoin

import certifi
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, HTTPError, NewConnectionError, ReadTimeoutError
from urllib3.util import Url, parse_url
from urllib3.util.ssl_match_hostname import CertificateError

from summarizers.errors import InputError
from summarizers.text.files import SUFFIXES, Extracted, check_bytes, read_article

SECONDS, MOST_REDIRECTS = 20.0, 5

_CONNECT_SECONDS = 5  # for each of a host's addresses, so that a dead one leaves time for the next
_PORTS = {"http": 80, "https": 443}
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; sumlens)",
    "Accept": "text/html, application/pdf, text/plain, */*;q=0.5",
    "Accept-Encoding": "gzip, deflate",
}
_SUFFIX_OF_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "message/rfc822": ".eml",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/vtt": ".vtt",
}
_UNSTATED_TYPES = ("application/octet-stream", "binary/octet-stream", "application/download")
_NEEDS_ACCOUNT = (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN)
_REMEDY = "Open it in a browser, and copy or save its text."
_LONGEST_STUB = 200  # words
_PAYWALL = re.compile(
    rb"(?:subscribe|(?:sign|log) ?(?:in|up)|register|account|subscription)(?: \w{1,12}){0,4} to "
    rb"(?:(?:continue|keep) reading|(?:read|unlock|view) (?:the (?:full|rest|whole)|this (?:article|story)))"
    rb"|to (?:continue|keep) reading,? (?:[\w,]{1,12} ){0,3}(?:subscribe|(?:sign|log) ?(?:in|up)|register)"
    rb"|(?:only|exclusively|reserved) (?:available )?(?:for|to) (?:\w{1,12} )?subscribers|for subscribers only"
    rb"|(?:reached|used) (?:\w{1,12} ){1,5}free (?:articles?|stories)|enable JavaScript and cookies to continue"
    rb"""|isAccessibleForFree" ?: ?"?false""",
    re.IGNORECASE,
)
# An IPv6 address in these networks stands for the IPv4 address in its last 32 bits.
_IPV4_CARRIERS = tuple(map(ipaddress.IPv6Network, ("::/96", "::ffff:0:0/96", "64:ff9b::/96")))


def fetch(address: str, *, public_only: bool = False) -> Extracted:
    """The text at an http or https address. A server that fetches for its visitors must set `public_only`."""
    address, deadline = address.strip(), time.monotonic() + SECONDS
    try:
        url, content, headers = _download(address, deadline, public_only)
    except (OSError, HTTPError, HTTPException) as error:
        raise InputError(f"Cannot fetch {address}: {_cause(error, deadline)}.") from None
    suffix = _suffix(url, content, headers, address)
    if suffix in (".html", ".txt", ".md"):
        content = _in_stated_encoding(content, headers)
    found = read_article(BytesIO(content), address, suffix)
    if suffix == ".html" and len(found.text.split()) < _LONGEST_STUB and _PAYWALL.search(content):
        raise InputError(
            f"{address} is behind a paywall, a sign-in or a browser check, and gave only a stub. {_REMEDY}"
        )
    return found


def is_public(ip: str) -> bool:
    """Whether the address is on the internet, and not private, loopback, link-local or otherwise reserved."""
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _IPV4_CARRIERS):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.is_site_local or address.sixtofour or address.teredo:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _download(address: str, deadline: float, public_only: bool) -> tuple[Url, bytes, Message]:
    """Follow the redirects, and return the final URL, its content and its Content-Type header."""
    url, name = _parse(address, address), address
    for _ in range(MOST_REDIRECTS + 1):
        with _get(url, _resolve(url, name, public_only), deadline) as response:
            if not (location := response.get_redirect_location()):
                return url, _content(response, address), _content_type(response)
        name = f"{address} redirects to {location[:200]}, which"
        url = _parse(location, name, base=url.url)
    raise InputError(f"{address} redirects more than {MOST_REDIRECTS} times.")


def _parse(address: str, name: str, base: str = "") -> Url:
    try:
        url = parse_url(urljoin(base, address))
    except ValueError:
        raise InputError(f"{name} is not a valid address.") from None
    if url.scheme not in _PORTS or not url.host:
        raise InputError(f"{name} is not an http or https address.")
    return url


def _resolve(url: Url, name: str, public_only: bool) -> list[str]:
    """Return the host's IP addresses. We connect to exactly these, so a second look-up can't swap in a private one."""
    try:
        found = socket.getaddrinfo(_host(url), None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"{name} names a host that can't be found; check its spelling, and the connection.") from None
    ips = list(dict.fromkeys(str(info[4][0]) for info in found))
    if public_only and not all(map(is_public, ips)):
        raise InputError(f"{name} is a private or local address, and only public ones are fetched. {_REMEDY}")
    return ips


def _host(url: Url) -> str:
    return str(url.host).strip("[]")


@contextmanager
def _get(url: Url, ips: list[str], deadline: float) -> Iterator[BaseHTTPResponse]:
    with closing(_connect(url, ips, deadline)) as connection:
        # A socket's timeout restarts with each byte, so a timer cuts off a server that sends very slowly.
        timer = threading.Timer(_time_left(deadline), _cut_off, [connection.sock])
        timer.daemon, connection.timeout = True, SECONDS
        timer.start()
        try:
            connection.request(
                "GET", url.request_uri, headers=_HEADERS | {"Host": str(url.netloc)}, preload_content=False
            )
            with closing(connection.getresponse()) as response:
                yield response
        finally:
            timer.cancel()
    _time_left(deadline)  # raises after the deadline, since a response that was cut off can look complete


def _connect(url: Url, ips: list[str], deadline: float) -> HTTPConnection:
    port, seconds = url.port or _PORTS[str(url.scheme)], min(_CONNECT_SECONDS, _time_left(deadline))
    connection = (
        HTTPSConnection(ips[0], port, timeout=seconds, server_hostname=_host(url), ca_certs=certifi.where())
        if url.scheme == "https"
        else HTTPConnection(ips[0], port, timeout=seconds)
    )
    try:
        connection.connect()
    except (NewConnectionError, ConnectTimeoutError):
        if len(ips) == 1:
            raise
        return _connect(url, ips[1:], deadline)
    return connection


def _time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _cut_off(open_socket: socket.socket) -> None:
    with suppress(OSError):  # the socket has just been closed
        open_socket.shutdown(socket.SHUT_RDWR)


def _content(response: BaseHTTPResponse, address: str) -> bytes:
    if response.status != HTTPStatus.OK:
        status = f"{response.status} {responses.get(response.status, '')}".strip()
        advice = f" It may need an account, or refuse programs. {_REMEDY}" if response.status in _NEEDS_ACCOUNT else ""
        raise InputError(f"{address} answered {status}.{advice}")
    check_bytes(response.length_remaining or 0, address)
    content = bytearray()
    for piece in response.stream(decode_content=True):
        content += piece
        check_bytes(len(content), address)
    return bytes(content)


def _content_type(response: BaseHTTPResponse) -> Message:
    headers = Message()
    headers["Content-Type"] = response.headers.get("Content-Type", _UNSTATED_TYPES[0])
    return headers


def _cause(error: Exception, deadline: float) -> str:
    if time.monotonic() >= deadline:
        return f"it took over {SECONDS:g} seconds"
    if isinstance(error, NewConnectionError):
        return "nothing accepts a connection there"
    if isinstance(error, TimeoutError | ConnectTimeoutError | ReadTimeoutError):
        return "the connection timed out"
    if isinstance(error, ssl.SSLError | CertificateError):
        return "its certificate can't be trusted, or it doesn't speak https"
    return "the server's answer broke off, or was damaged"


def _suffix(url: Url, content: bytes, headers: Message, address: str) -> str:
    """Return the file suffix for a download, from its first bytes, its Content-Type or else its URL."""
    kind, own = headers.get_content_type(), PurePosixPath(url.path or "").suffix.lower()
    if content.startswith(b"%PDF-"):
        return ".pdf"
    if kind in _SUFFIX_OF_TYPE:
        return _SUFFIX_OF_TYPE[kind]
    if kind in _UNSTATED_TYPES and own in SUFFIXES:
        return own
    raise InputError(f"{address} is {kind[:80]}, and not a web page, a PDF or a text.")


def _in_stated_encoding(content: bytes, headers: Message) -> bytes:
    """Convert the content from the header's charset to UTF-8, since the file readers never see the header."""
    with suppress(LookupError, UnicodeError):
        charset = codecs.lookup(headers.get_content_charset("")).name
        if charset not in ("utf-8", "ascii", "iso8859-1"):  # the readers detect these, even if the header is wrong
            return content.decode(charset).encode("utf-8-sig")
    return content
