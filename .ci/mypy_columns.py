"""A mypy plugin that reports a misspelt column, such as `world.units.postion`.

A table's columns are made at run time from the fields that components declare. So this asks the shipped scenes for
them. Where a table is called by its own name, as in `world.buffs` or `buffs`, the column has to be one of that
table's. Under any other name it has to be one of some table's.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from mypy.errorcodes import ATTR_DEFINED
from mypy.nodes import MemberExpr, NameExpr
from mypy.plugin import AttributeContext, Plugin, ReportConfigContext
from mypy.types import Instance, Type

sys.path.insert(1, str(Path(__file__).parents[1]))  # mypy needs the first place for itself
from rts.content.diagnostics import unknown
from rts.content.files import shipped_scenes
from rts.content.finding import find_scene
from rts.content.scene import load_scene
from rts.match.registry import BUILT_IN
from rts.match.setup import _tables, declared_fields

TABLE = "rts.engine.ecs.table.Table"


@cache
def columns_by_table() -> dict[str, list[str]]:
    columns: dict[str, set[str]] = defaultdict(set)
    for scene_name in shipped_scenes():
        scene = load_scene(find_scene(scene_name), BUILT_IN)
        for name, table in _tables(scene, declared_fields(scene.registry)).items():
            columns[name].update(table.defaults)
    return {name: sorted(found) for name, found in columns.items()}


def check_column(column: str, context: AttributeContext) -> Type:
    is_ordinary_attribute = isinstance(context.type, Instance) and context.type.type.get(column)
    if not is_ordinary_attribute and isinstance(context.context, MemberExpr):
        tables = columns_by_table()
        table = context.context.expr
        if isinstance(table, NameExpr | MemberExpr) and table.name in tables:
            known = tables[table.name]
        else:
            known = [name for columns in tables.values() for name in columns]
        if column not in known:
            context.api.fail(unknown("column", column, known), context.context, code=ATTR_DEFINED)
    return context.default_attr_type


class ColumnsPlugin(Plugin):
    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        owner, _, attribute = fullname.rpartition(".")
        return partial(check_column, attribute) if owner == TABLE else None

    def report_config_data(self, context: ReportConfigContext) -> object:
        """When the columns change, mypy must check our modules again."""
        return columns_by_table() if context.id.startswith("rts.") else None


def plugin(version: str) -> type[Plugin]:
    return ColumnsPlugin
