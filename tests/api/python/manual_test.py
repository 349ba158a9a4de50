"""Runs the examples in the manual and the docstrings, and holds the stub to the compiled module."""

import ast
import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import nqueens
from support import InScratchFolder

ROOT = Path(__file__).resolve().parents[3]


class ManualTest(InScratchFolder):
    def test_the_pages(self) -> None:
        for page in ("README.md", "docs/python.md"):
            text = (ROOT / page).read_text(encoding="utf-8")
            self.assertNotIn("```python", text, "only pycon blocks are run")
            session = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
            examples = doctest.DocTestParser().get_doctest(session, {}, page, None, 0)
            failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
            self.assertEqual((failed, tried > 0), (0, True), page)

    def test_the_docstrings(self) -> None:
        modules = [importlib.import_module(f"nqueens.{found.name}")
                   for found in pkgutil.iter_modules(nqueens.__path__)]
        results = [doctest.testmod(module) for module in (nqueens, *modules)]
        self.assertEqual(sum(result.failed for result in results), 0)
        self.assertGreater(sum(result.attempted for result in results), 5)

    def test_every_public_name_is_described(self) -> None:
        page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
        for name in nqueens.__all__:
            self.assertTrue(getattr(nqueens, name).__doc__, name)
            self.assertRegex(page, f"`{name}[`(]")

    def test_the_stub_names_what_the_module_has(self) -> None:
        package = Path(nqueens.__file__).parent
        self.assertTrue((package / "py.typed").exists())
        stub = ast.parse((package / "_native.pyi").read_text(encoding="utf-8")).body
        names = {node.name for node in stub if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
        names |= {ast.unparse(node.target) for node in stub if isinstance(node, ast.AnnAssign)}
        self.assertEqual(names, {name for name in dir(nqueens._native) if name[0] != "_"})
