"""The report of a run: its page, tables and figures."""

from phonekit import hookimpl


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    """Return the functions with which core writes and shows results."""
    return {
        "results writer": f"{__name__}.run_folder:folder_writer",
        "results reader": f"{__name__}.saved_run:load_results",
        "results table": f"{__name__}.records:records",
        "results html": f"{__name__}.table_formats:html_table",
        "figure writer": f"{__name__}.gallery:save_figures",
    }
