"""The console. Each module adds its pages with `visit.page` and `visit.action`, and is named here."""

from starlette.routing import Route

from . import entrance, visit


def routes() -> list[Route]:
    from . import progress, queue, scans, student, release, downloads, changes, staff, platform  # noqa: F401, I001 (the menu's order)

    return [*entrance.ROUTES, *visit.ROUTES]
