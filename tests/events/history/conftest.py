import pytest

from tests.support.databases import database_url, postgres  # noqa: F401
from turnlog.history import Database, History
from turnlog.runtime import Settings


@pytest.fixture
def settings(database_url):  # noqa: F811
    return Settings(database_url=database_url)


@pytest.fixture
def database(settings):
    database = Database(settings)
    database.prepare()
    yield database
    database.close()


@pytest.fixture
async def history(settings, database):
    async with History(settings) as history:
        yield history
