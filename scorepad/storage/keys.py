"""Generation and storage of secrets: the house key, game keys, ids and the cookie secret."""

import hmac
import secrets
from pathlib import Path

from scorepad.storage.atomic_file import replace_atomically

# Crockford's base 32, which has no letters that look alike. Twelve of them hold 60 bits.
ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
BYTE_TO_ALPHABET = ALPHABET.encode() * 8  # each character 8 times, so the choice is uniform
ID_LENGTH = 12
KEY_TRANSLATION = str.maketrans("oil", "011", "- ")

HOUSE_KEY_FILE = "house.key"
GROUP_KEY_FILE = "group.key"
COOKIE_SECRET_FILE = "cookie.secret"


def generate_id(length: int = ID_LENGTH) -> str:
    return secrets.token_bytes(length).translate(BYTE_TO_ALPHABET).decode()


def is_valid_id(text: str) -> bool:
    return len(text) == ID_LENGTH and set(text) <= set(ALPHABET)


def generate_key() -> str:
    return format_key(generate_id())


def derive_key(secret: str, nonce: str) -> str:
    """Return the key that `secret` and `nonce` determine, in the format of `generate_key`."""
    digest = hmac.digest(secret.encode(), f"derived-key:{nonce}".encode(), "sha256")
    return format_key("".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:ID_LENGTH]))


def format_key(characters: str) -> str:
    """Return `characters` in dash-separated groups of four, as keys are stored and shown."""
    return "-".join(characters[start : start + 4] for start in range(0, len(characters), 4))


def normalize_key(key: str) -> str:
    """Return `key` in lowercase, without separators and with look-alike letters as digits."""
    return key.lower().translate(KEY_TRANSLATION)


def get_house_key(data_directory: Path) -> str:
    return _read_secret(data_directory / HOUSE_KEY_FILE) or replace_house_key(data_directory)


def replace_house_key(data_directory: Path, key: str | None = None) -> str:
    return _write_secret(data_directory / HOUSE_KEY_FILE, key or generate_key())


def find_group_key(data_directory: Path) -> str | None:
    """Return the read-only group key, or None if none has been created."""
    return _read_secret(data_directory / GROUP_KEY_FILE) or None


def replace_group_key(data_directory: Path) -> str:
    return _write_secret(data_directory / GROUP_KEY_FILE, generate_key())


def get_cookie_secret(data_directory: Path) -> str:
    path = data_directory / COOKIE_SECRET_FILE
    return _read_secret(path) or _write_secret(path, secrets.token_hex(32))


def _read_secret(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""


def _write_secret(path: Path, secret: str) -> str:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replace_atomically(path) as temporary_path:
        temporary_path.write_text(secret + "\n")
    return secret
