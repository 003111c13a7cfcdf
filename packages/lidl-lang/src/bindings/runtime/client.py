from __future__ import annotations

import builtins
import http.client
import json
import math
import re
import socket
import ssl
import urllib.parse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NoReturn, Optional, TypeVar, Union

# What every client shares: the error, the connection, and values to and from JSON.

ErrorName = Literal[
    "bad_request", "denied", "not_found", "too_large", "too_many_requests", "failed",
    "incompatible", "crashed", "busy", "timeout", "unreachable", "bad_reply",
]


class AmbienceError(Exception):
    """A call that gave no result. None is ever repeated.

    After `timeout`, `crashed`, `unreachable` or `bad_reply`, the call may have run.
    """

    def __init__(
        self,
        status: int,
        error: ErrorName,
        message: str,
        reason: Optional[str] = None,
        field: Optional[str] = None,
    ) -> None:
        super().__init__(status, error, message, reason, field)
        #: The HTTP status, or 0 if no answer came.
        self.status = status
        self.error = error
        self.message = message
        #: With `denied`: why, such as `expired`.
        self.reason = reason
        #: With `bad_request`: the argument that is wrong, such as `order.litres`.
        self.field = field

    def __str__(self) -> str:
        return f"{self.error}: {self.message}"


class Client:
    """Threads may share one, since each call has a connection of its own."""

    #: The export answers `timeout` itself. This much later, the client stops waiting for that.
    _GRACE_SECONDS = 5

    def __init__(
        self,
        url: str,
        token: str,
        *,
        instance: Optional[str] = None,
        identity: Optional[str] = None,
        within: float = 5,
        tls: Optional[ssl.SSLContext] = None,
    ) -> None:
        """
        url: the export's, as `ambience run` prints it: `http://127.0.0.1:8080/thermostat`.
        token: from `ambience token`.
        instance: needed only if the URL does not end in the instance's name.
        identity: an identity token, if the token names a holder.
        within: each call's deadline in seconds, 60 at most.
        tls: whom to trust for https, if not the system's authorities.
        """
        parts = urllib.parse.urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise ValueError("The URL must start with http or https.")
        self._scheme, self._host = parts.scheme, parts.netloc.rpartition("@")[2]
        self._path = parts.path.rstrip("/")
        if instance and not self._path.endswith(f"/{instance}"):
            self._path += f"/{instance}"
        if not self._path:
            raise ValueError("Give an instance, or a URL that ends in its name.")
        self._url = f"{self._scheme}://{self._host}{self._path}"
        self._headers = {
            "Content-Type": "application/json",
            "Authorization": f"Bearer {_checked_token(token)}",
        }
        if identity:
            self._headers["Ambience-Identity"] = _checked_token(identity)
        self._within = within
        self._tls = tls

    def _call(
        self,
        procedure: str,
        arguments: dict[str, tuple[_Shape[Any], object]],
        result: _Shape[_T],
        within: Optional[float],
    ) -> _T:
        sent = {name: shape.write(value, name) for name, (shape, value) in arguments.items()}
        status, data = self._post(procedure, sent, self._within if within is None else within)
        try:
            body = json.loads(data, parse_int=lambda text: -0.0 if text == "-0" else int(text))
        except ValueError:
            pass
        else:
            if status == 200:
                return result.read(body, "result")
            if isinstance(body, dict) and "error" in body and "message" in body:
                details = body.get("reason"), body.get("field")
                raise AmbienceError(status, body["error"], body["message"], *details)
        message = f"{self._url} is not an export: it answered with status {status}."
        raise AmbienceError(status, "bad_reply", message)

    def _post(self, procedure: str, body: object, within: float) -> tuple[int, bytes]:
        # Unlike urllib, http.client follows no redirect, which could take the token elsewhere.
        timeout = within + self._GRACE_SECONDS
        connection = (
            http.client.HTTPSConnection(self._host, timeout=timeout, context=self._tls)
            if self._scheme == "https"
            else http.client.HTTPConnection(self._host, timeout=timeout)
        )
        headers = {**self._headers, "Ambience-Within": f"{math.ceil(within * 1000)}ms"}
        # A lone surrogate goes as its JSON escape, and the export says which argument holds it.
        data = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(
            errors="backslashreplace"
        )
        try:
            connection.request("POST", f"{self._path}/{procedure}", data, headers)
            response = connection.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException) as cause:
            error: ErrorName = "timeout" if isinstance(cause, socket.timeout) else "unreachable"
            raise AmbienceError(0, error, f"{self._url} gave no answer ({cause}).") from cause
        finally:
            connection.close()


def _checked_token(token: str) -> str:
    """http.client would refuse a bad one too, but in a message that repeats it."""
    if not re.fullmatch("[!-~]+", token.strip()):
        raise ValueError("A token is one word, as `ambience token` prints it.")
    return token.strip()


_T = TypeVar("_T")


@dataclass
class _Shape(Generic[_T]):
    """Turns a value into JSON's lists and dicts, and back. The export checks ranges."""

    write: Callable[[Any, str], object]
    read: Callable[[Any, str], _T]


def _require(holds: bool, path: str, expected: str) -> None:
    if not holds:
        raise AmbienceError(0, "bad_request", f"`{path}`: expected {expected}", field=path)


def _expect(holds: bool, path: str) -> None:
    if not holds:
        message = f"`{path}` does not fit this client's interface. Generate the client again."
        raise AmbienceError(200, "incompatible", message)


def _plain(kind: type[_T]) -> _Shape[_T]:
    def write(value: Any, path: str) -> object:
        _require(isinstance(value, kind), path, kind.__name__)
        return value

    def read(value: _T, path: str) -> _T:
        _expect(type(value) is kind, path)
        return value

    return _Shape(write, read)


def _write_float(value: Any, path: str) -> object:
    _require(isinstance(value, (int, float)), path, "float")
    return value if isinstance(value, int) or math.isfinite(value) else json.dumps(value)


def _read_float(value: Any, path: str) -> float:
    _expect(type(value) in (int, float) or value in ("NaN", "Infinity", "-Infinity"), path)
    return float(value)


_bool, _int, _str = _plain(bool), _plain(int), _plain(str)
_float = _Shape(_write_float, _read_float)
_void: _Shape[None] = _Shape(lambda value, path: None, lambda value, path: None)


def _optional(shape: _Shape[_T]) -> _Shape[Optional[_T]]:
    return _Shape(
        lambda value, path: None if value is None else shape.write(value, path),
        lambda value, path: None if value is None else shape.read(value, path),
    )


def _list(element: _Shape[_T], length: Optional[int] = None) -> _Shape[list[_T]]:
    def write(value: Any, path: str) -> object:
        _require(isinstance(value, Sequence) and not isinstance(value, str), path, "a list")
        return [element.write(each, f"{path}[{index}]") for index, each in enumerate(value)]

    def read(value: Any, path: str) -> list[_T]:
        _expect(isinstance(value, list) and length in (None, len(value)), path)
        return [element.read(each, f"{path}[{index}]") for index, each in enumerate(value)]

    return _Shape(write, read)


def _enum(*members: str) -> _Shape[Any]:
    def read(value: Any, path: str) -> object:
        _expect(value in members, path)
        return value

    return _Shape(_str.write, read)


def _struct(kind: type[_T], fields: dict[str, _Shape[Any]]) -> _Shape[_T]:
    # The attributes are in the fields' order, and a name that Python needs has gained a `_`.
    attributes = dict(zip(fields, getattr(kind, "__dataclass_fields__")))

    def write(value: Any, path: str) -> object:
        _require(isinstance(value, kind), path, kind.__name__)
        return {
            name: shape.write(getattr(value, attributes[name]), f"{path}.{name}")
            for name, shape in fields.items()
        }

    def read(value: Any, path: str) -> _T:
        _expect(isinstance(value, dict), path)
        return kind(*(fields[name].read(value.get(name), f"{path}.{name}") for name in fields))

    return _Shape(write, read)


def _union(variants: dict[str, _Shape[Any]]) -> _Shape[Any]:
    def write(value: Any, path: str) -> object:
        is_pair = isinstance(value, tuple) and len(value) == 2 and value[0] in list(variants)
        _require(is_pair, path, f"(variant, value) with one of: {', '.join(variants)}")
        return {value[0]: variants[value[0]].write(value[1], f"{path}.{value[0]}")}

    def read(value: Any, path: str) -> object:
        _expect(isinstance(value, dict) and len(value) == 1 and [*value][0] in variants, path)
        [(name, held)] = value.items()
        return name, variants[name].read(held, f"{path}.{name}")

    return _Shape(write, read)
