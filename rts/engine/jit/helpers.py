"""How a function that only kernels call is compiled.

numba gives each function a library of its own, and copies a helper's into each of its callers'. Only those copies are
ever run, so making machine code of the helper's own library would be wasted.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class HelperCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    _final_module: Any

    def _finalize_final_module(self) -> None:
        """numba needs the library's variables, so it gets a copy whose functions count as defined elsewhere."""
        whole = self._final_module
        self._final_module = whole.clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()
        self._final_module = whole
