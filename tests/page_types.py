"""Writes the page's types from the Python declarations: `make types`."""

from pathlib import Path

from msgspec import inspect

from maze_server.classroom import messages as lab
from maze_shared.protocol import api
from maze_shared.protocol import messages as m
from maze_shared.replays.playback import PlayedReplay

PATH = Path(__file__).parents[1] / "client" / "maze_web" / "core" / "messages.js"
_ANSWERS = (
    api.ListedRoom,
    api.Known,
    api.FoundPlayer,
    api.Leaderboard,
    api.PlayerPage,
    api.Daily,
    api.Season,
    PlayedReplay,
    lab.LabFacts,
    lab.RunWanted,
    lab.RunDone,
    lab.HandedIn,
)
_PLAIN = {
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "string",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
    inspect.AnyType: "Settings",  # the only kind of field that is checked later
    inspect.DictType: "Settings",
}


def _name(kind):
    return "Failure" if kind is m.Error else kind.__name__  # `Error` is JavaScript's own


def _type(info, found):
    if isinstance(info, inspect.UnionType):
        return " | ".join(dict.fromkeys(_type(each, found) for each in info.types))
    if isinstance(info, inspect.LiteralType):
        return " | ".join(f'"{value}"' for value in info.values)
    if isinstance(info, inspect.ListType):
        return f"{_type(info.item_type, found)}[]"
    if isinstance(info, inspect.StructType):
        if info.array_like:
            items = [_type(field.type, found) for field in info.fields]
            return "number[]" if set(items) == {"number"} else f"[{', '.join(items)}]"
        found += [info.cls] if info.cls not in found else []
        return _name(info.cls)
    return _PLAIN[type(info)]


def _typedef(kind, found):
    info = inspect.type_info(kind)
    yield f"@typedef {{object}} {_name(kind)}"
    if info.tag:
        yield f'@property {{"{info.tag}"}} type'
    for field in info.fields:
        text = _type(field.type, found)
        if field.name == "seed" and kind is not lab.RunWanted:  # as `encode_json` sends it
            text = text.replace("number", "string")
        if field.required:
            yield f"@property {{{text}}} {field.encode_name}"
        else:
            yield f"@property {{{text.removesuffix(' | null')}}} [{field.encode_name}]"
    yield ""


def page_types():
    found = [*m.FROM_CLIENT, *m.FROM_SERVER, *_ANSWERS]
    lines = ["@typedef {Record<string, string | number | boolean | null>} Settings", ""]
    for kind in found:
        lines += _typedef(kind, found)
    for name, kinds in (("Outgoing", m.FROM_CLIENT), ("Incoming", m.FROM_SERVER)):
        lines.append(f"@typedef {{{' | '.join(map(_name, kinds))}}} {name}")
    comment = "".join(f" * {line}".rstrip() + "\n" for line in lines)
    head = "// The types of messages and of the JSON API. Do not edit: `make types` writes this."
    return f"{head}\n\n/**\n{comment} */\n\nexport {{}};\n"


if __name__ == "__main__":
    PATH.write_text(page_types(), "utf-8", newline="\n")
