from knobnet.launcher.own_broker import prepare_broker
from knobnet_service.service.keeper import Keeper
from knobnet_service.store import Store
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.settings import DataFolder
from tests.service.rig import InlineJobs


def test_what_is_under_way_when_the_password_file_fails_is_still_stored(tmp_path):
    data, jobs = DataFolder(tmp_path), InlineJobs(lambda: None)
    store = Store(data.database)
    keeper = Keeper(data, prepare_broker(data, "embedded", 1883), store, jobs)
    jobs.held = []
    jobs.spawn(keeper.hub.desk.give(SwitchChallenge("main", "nand")))
    data.passwords.unlink()
    data.passwords.mkdir()
    keeper.hub.accounts_changed = True
    keeper.commit()
    assert keeper.hub.problem
    jobs.let_go()
    keeper.hub.settle()
    keeper.commit()
    stored = store.database.execute("SELECT challenge FROM runs ORDER BY id DESC").fetchone()
    assert stored == (keeper.hub.rooms["main"].run.challenge.name,) == ("nand",)
