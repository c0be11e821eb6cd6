import pytest

from knobnet_service.tasks.language import fetching, model_file
from knobnet_service.tasks.language.worker import WORKER
from tests.language.tiny import write_hub_files
from tests.service.conftest import rig  # noqa: F401


@pytest.fixture(scope="package")
def hub_files(tmp_path_factory):
    yield write_hub_files(tmp_path_factory.mktemp("hub"))
    WORKER.stop()


@pytest.fixture(scope="package")
def tiny_model(hub_files, tmp_path_factory):
    models = tmp_path_factory.mktemp("models")
    fetching.fetch(models, hub_files)
    return model_file.present(models)
