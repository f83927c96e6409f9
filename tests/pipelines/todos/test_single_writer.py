import ast
from pathlib import Path

ROOT = Path(__file__).parents[3]


def saves_todos(path):
    """Whether the module calls storage.todos.save, under any name."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    imports = [(node.module, name) for node in nodes if isinstance(node, ast.ImportFrom) for name in node.names]
    aliases = {name.asname or name.name for module, name in imports if (module, name.name) == ("storage", "todos")}
    used = {(getattr(node.value, "id", ""), node.attr) for node in nodes if isinstance(node, ast.Attribute)}
    is_imported = any((module, name.name) == ("storage.todos", "save") for module, name in imports)
    return is_imported or any((alias, "save") in used for alias in aliases)


def test_only_the_ledger_module_saves_todos():
    sources = (path for package in ("agent", "bot", "pipelines", "storage") for path in (ROOT / package).rglob("*.py"))
    assert [path.relative_to(ROOT).as_posix() for path in sources if saves_todos(path)] == ["pipelines/todos/ledger.py"]
