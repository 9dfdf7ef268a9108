"""What a process and its local workers send each other. `pickle.load` reads a message from a stream."""

import pickle
from typing import IO, Any

Message = tuple[bytes, list[Any]]


def pack(value: object) -> Message:
    """A pickle, and apart from it the memory of its arrays, which is thus sent without being copied first."""
    buffers: list[pickle.PickleBuffer] = []
    return pickle.dumps(value, 5, buffer_callback=buffers.append), buffers


def unpack(message: Message) -> Any:
    return pickle.loads(message[0], buffers=message[1])


def send(message: Message, stream: IO[bytes]) -> None:
    pickle.dump(message, stream, 5)
    stream.flush()
