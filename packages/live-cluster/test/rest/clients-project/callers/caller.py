import sys
from typing import Callable

import names
from hall import AmbienceError, CounterClient, MirrorClient, Nothing, Numbers, Parcel

url, token, held_token, identity, impostor = sys.argv[1:]
mirror = MirrorClient(url, token + "\n")

counter: CounterClient = mirror
counter.reset()
assert counter.count() == 1
assert names.ClassClient(url, token).count() == 2

inf = float("inf")
reals = [float("nan"), inf, -inf, -0.0, 5e-324, sys.float_info.max, 1e20, 0.1 + 0.2]
for numbers in [
    Numbers(small=-128, count=2**32 - 1, low=-(2**63), high=2**64 - 1, reals=reals, real=0.1),
    Numbers(small=127, count=0, low=2**53 + 1, high=0, reals=[], real=-inf),
]:
    # Unlike `==`, this tells -0.0 from 0 and finds NaN equal to itself.
    assert repr(mirror.numbers(numbers)) == repr(numbers)

parcel = Parcel(
    from_='é"\\\n\0🌱',
    self_=True,
    list=[-1, 1],
    shades=["None", None, "class"],
    constructor=("none", Nothing()),
    then=("some", 2**64 - 1),
    kind="some",
    boxed=Nothing(),
)
assert mirror.parcel(parcel) == parcel
assert mirror.list(b"\x00\xff") == [0, 255]
assert mirror.then(from_="", within_=0) == 0
assert mirror.then("") is None


def failure(call: Callable[[], object]) -> str:
    try:
        return f"gave {call()}"
    except AmbienceError as error:
        return f"{error.status} {error.error} {error.reason or error.field or ''}".strip()


origin = url.removesuffix("/mirror")
assert failure(MirrorClient(origin, held_token, instance="mirror").count) == "403 denied identity"
assert MirrorClient(url, held_token, identity=identity).count() == 3
assert failure(mirror.fail) == "500 failed"
assert failure(lambda: mirror.nap(60_000, within=0.05)) == "504 timeout"
assert failure(lambda: mirror.list([1, 256])) == "400 bad_request bytes[1]"
assert failure(lambda: mirror.then("\ud800")) == "400 bad_request from"
# mypy --strict refuses these too, and would report an `ignore` that is not needed.
assert failure(lambda: mirror.nap("1")) == "0 bad_request milliseconds"  # type: ignore[arg-type]
parcel.then = ("any", 1)  # type: ignore[assignment]
assert failure(lambda: mirror.parcel(parcel)) == "0 bad_request parcel.then"

elsewhere = MirrorClient(impostor, token)
assert failure(elsewhere.reset) == "307 bad_reply"
assert failure(elsewhere.fail) == "0 unreachable"
assert failure(elsewhere.count) == "200 incompatible"

print("done")
