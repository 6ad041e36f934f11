"""Help that is grouped by what a person wants to do."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., Any])

_LAST = ("version", "help")


def heading(title: str) -> Callable[[Function], Function]:
    """Put this over the options that are declared below it, as far as the next heading."""

    def decorate(function: Function) -> Function:
        for parameter in getattr(function, "__click_params__", ()):
            vars(parameter).setdefault("heading", title)
        return function

    return decorate


class GroupedCommand(click.Command):
    """Its groups of options stand in the order in which they first appear."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                title = vars(parameter).get("heading", "Options")
                groups["About this command" if parameter.name in _LAST else title].append(
                    (row[0], _ranges_in_words(row[1]))
                )
        for title, rows in groups.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def _ranges_in_words(help: str) -> str:
    return re.sub(r"x>=(\d+)", r"\1 or more", help.replace("<=x<=", " to "))
