"""Reading @colyseus/schema's encoding, as far as the state in `colyseus/room.js` needs."""

import io

_SWITCH = 255  # what follows is about the object with this number
_ROOT = 0
_FIELD_BITS = 0x3F  # the bits above say whether the field is added or replaced
_ADD = 0x80
_SEQ, _NAME = 2, 3
_NUMBER_SIZES = {0xCC: 1, 0xCD: 2, 0xCE: 4}


def _number(read):
    first = read(1)[0]
    return first if first < 0x80 else int.from_bytes(read(_NUMBER_SIZES[first]), "little")


def _short_string(read):
    return read(read(1)[0] & 0x1F).decode()


class Patches:
    def __init__(self):
        self._racers = None  # the number of the map that holds them
        self._ids = {}

    def read(self, payload):
        """Each racer's id and `seq`, for those that a full state or a patch sets it for."""
        read = io.BytesIO(payload[1:]).read
        subject = _ROOT
        while byte := read(1):
            operation = byte[0]
            if operation == _SWITCH:
                subject = _number(read)
            elif subject == _ROOT:
                self._racers = _number(read)
            elif subject == self._racers:
                _number(read)  # the place in the map
                if operation & _ADD:
                    id = _short_string(read)
                    self._ids[_number(read)] = id
            elif operation & _FIELD_BITS == _NAME:
                _short_string(read)
            elif operation & _FIELD_BITS == _SEQ:
                yield self._ids[subject], _number(read)
            else:
                _number(read)
