"""The Vulkan devices of this machine."""
import dataclasses
import functools

from . import _core


@dataclasses.dataclass(frozen=True)
class Device:
    index: int
    name: str
    driver: str


@functools.cache
def _list() -> tuple[Device, ...]:
    return tuple(Device(index, device.name, device.driver)
                 for index, device in enumerate(_core.list_devices()))


def devices() -> list[Device]:
    """Every device that vyre can use."""
    return list(_list())


def get(index: int) -> Device:
    return _list()[index]


def get_index(device: Device | None) -> int:
    if device is None:
        return _core.get_default_device()
    if not isinstance(device, Device):
        raise ValueError(f"{device!r} is not one of vyre.devices()")
    return device.index
