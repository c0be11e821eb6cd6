import pytest

from tests.service.rig import Rig


@pytest.fixture
def rig(tmp_path, caplog):
    rig = Rig(tmp_path)
    yield rig
    rig.close()
    assert not [record for record in caplog.get_records("call") if record.exc_info]
