from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_in_a_circle():
    graph = grimp.build_graph("dots_tui", "dots_server", cache_dir=None, exclude_type_checking_imports=True)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "dots_tui.ui.app" in [*TopologicalSorter(imports).static_order()]
