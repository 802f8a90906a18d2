"""Takes the secrets out of addresses, wherever in a text they stand and however they are mistyped.

In an address to notify, any part after the scheme can be the secret: a topic, a token or a path.
"""

import re

_NETWORK = ("http", "https", "tcp", "tls", "ws", "wss", "ucx", "inproc", "gateway")
"""The schemes in which a host and a port are no secret."""
_PLACEHOLDERS = ("HOST:PORT", "TOPIC")
_ADDRESS = re.compile(
    r"""
    (?P<start>
        (?<![a-z0-9])(?P<scheme>[a-z0-9]*)[:;][ ]?(//+|\\\\+)
      | (?<=[a-z0-9]{2})[:;]/                     # As a path spells it.
      | (?<![^"'])[a-z][a-z0-9]{2,}//             # With no colon, at the start of a value.
    )
    (?P<rest>
        ([^\s:@/\[]+:(?!\d+\b|PORT\b)[^\n@]{0,200}@)?  # A password may hold spaces.
        \S*[^\s"'.,:;)\]}\\]
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HOST = re.compile(r"(\[[0-9a-f:]+\]|[\w.-]+)(:\d+)?(?=$|[/?#])", re.IGNORECASE)
# After ".py", or with six hex digits for a host, the same shape is a version of a strategy.
_PASSWORD = re.compile(
    r"(?<=\w)(?<!\.py):(?!/)((?!\.py:)\S){1,200}@(?=[\w\[])(?![0-9a-f]{6}(?![.:]?[\w/-]))"
)
_NAMED_SECRET = re.compile(
    r"""
    (?P<key>(password|passphrase|(access|api|auth|client)_?(key|secret|token))(\s*=|\\?["']:)\s*)
    (\\?["'][^\n"']*["']?|[^\s"']+)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_secrets(text: str, *, keep_links: bool = False) -> str:
    """Returns the text with `...` for each password, and for what follows an address's scheme.

    A server's host and port stay. With `keep_links` so does its path, for a link that is to work.
    """

    def hidden(address: re.Match[str]) -> str:
        start, rest = address["start"], address["rest"]
        if rest in _PLACEHOLDERS:
            return address[0]
        host = _HOST.match(rest)
        if not host or "@" in rest or (address["scheme"] or "").lower() not in _NETWORK:
            return f"{start}..."
        is_public = keep_links or rest[host.end() :] in ("", "/api")
        return address[0] if is_public else f"{start}{host[0]}/..."

    text = _PASSWORD.sub(":...@", _ADDRESS.sub(hidden, text))
    return _NAMED_SECRET.sub(r"\g<key>...", text)
