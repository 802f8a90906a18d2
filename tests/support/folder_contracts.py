"""Two import-linter contracts on how folders use each other."""

from importlinter import Contract, ContractCheck, output


def _folder_of(module, graph):
    return module if graph.find_children(module) else module.rpartition(".")[0]


def _imports(graph):
    """Each import between two of our folders: the importer, the imported, and their folders."""
    for imported in (module for module in graph.modules if module.startswith("parlour.")):
        for importer in graph.find_modules_that_directly_import(imported):
            folders = _folder_of(importer, graph), _folder_of(imported, graph)
            if folders[0] != folders[1]:
                yield importer, imported, folders


class _Listing(Contract):
    def check(self, graph, verbose):
        faults = sorted(self.faults(list(_imports(graph))))
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)


class ExportLists(_Listing):
    """A folder's files are imported only from inside that folder."""

    def faults(self, imports):
        for importer, imported, (_, folder) in imports:
            if imported != folder:
                yield f"{importer} imports {imported}. Use its folder's export list."


class OneWayFolders(_Listing):
    """No two folders import each other, even if one is inside the other."""

    def faults(self, imports):
        edges = {folders for _, _, folders in imports}
        for importer, imported, folders in imports:
            if folders[::-1] in edges:
                yield f"{importer} imports {imported}, whose folder imports its folder."
