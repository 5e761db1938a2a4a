"""What every HTTP client of ours needs to know of this machine and its proxy."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address, ip_network

from corrigo.core.errors import UsageError

_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


@lru_cache(maxsize=64)
def is_this_machine(host: str) -> bool:
    """By the name alone: nothing is resolved."""
    host = host.lower().strip("[]").rstrip(".")
    with suppress(ValueError):
        address = ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def proxy_for(scheme: str, host: str) -> str | None:
    """The proxy that the environment or the system names for a host. What is meant for this machine stays on it."""
    from urllib.parse import urlsplit
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    kind = scheme if proxies.get(scheme) else "all"
    if not proxies.get(kind) or is_this_machine(host) or proxy_bypass(host) or _in_exempt_network(host, proxies):
        return None
    proxy = proxies[kind] if "://" in proxies[kind] else f"http://{proxies[kind]}"
    # Desktops export a SOCKS proxy without its version.
    proxy = proxy.replace("socks://", "socks5://", 1)
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in _PROXY_SCHEMES and parts.hostname and parts.port != 0:
            return proxy
    # The value is not shown, since it may hold a password.
    raise UsageError(
        f"{kind.upper()}_PROXY is not usable. Give an http://, https:// or socks5:// address, or unset it."
    )


def _in_exempt_network(host: str, proxies: dict[str, str]) -> bool:
    """`NO_PROXY` may name networks such as 10.0.0.0/8, which the standard library does not read."""
    for exempt in proxies.get("no", "").split(","):
        with suppress(ValueError):
            if ip_address(host) in ip_network(exempt.strip(), strict=False):
                return True
    return False
