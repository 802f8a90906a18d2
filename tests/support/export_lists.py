"""An import-linter contract: a folder's files are imported only from inside that folder."""

from importlinter import Contract, ContractCheck, output


class ExportLists(Contract):
    def check(self, graph, verbose):
        def folder_of(module):
            return module if graph.find_children(module) else module.rpartition(".")[0]

        ours = [module for module in graph.modules if module.startswith("parlour.")]
        reaching = sorted(
            (importer, file)
            for file in ours
            if folder_of(file) != file
            for importer in graph.find_modules_that_directly_import(file)
            if folder_of(importer) != folder_of(file)
        )
        return ContractCheck(kept=not reaching, metadata={"reaching": reaching})

    def render_broken_contract(self, check):
        for importer, file in check.metadata["reaching"]:
            output.print_error(f"{importer} imports {file}. Use its folder's __init__.pyi.")
