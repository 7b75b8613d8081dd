"""Which ops and types a build needs: their text form, and the catalog that checks them."""

from tflibs.oplist.catalog import Catalog, catalog_versions, load_catalog
from tflibs.oplist.needs import Needs, merge
from tflibs.oplist.syntax import format_op_list, parse_op_list, read_op_list

__all__ = [
    "Catalog",
    "Needs",
    "catalog_versions",
    "format_op_list",
    "load_catalog",
    "merge",
    "parse_op_list",
    "read_op_list",
]
