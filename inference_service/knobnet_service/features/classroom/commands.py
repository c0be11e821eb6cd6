"""Registers the class's commands, and makes what every class starts with."""

from knobnet_service.features.classroom import links, members, whole_class
from knobnet_service.features.classroom.record import new_token
from knobnet_service.rooms.opening import FIRST_CHALLENGE, set_up_fresh
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared.commands import classroom
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM


def install(hub: Hub) -> None:
    if MAIN_ROOM not in hub.rooms:
        main = hub.add_room(MAIN_ROOM, "Main", set_up_fresh(hub.library, FIRST_CHALLENGE))
        members.enrol(hub, HOST_BOARD, "Host", main, seat=new_token())
        links.standing_links(hub)
    hub.on_tick.append(hub.directory.tick)
    hub.desk.handle(classroom.Watch, _watch)
    hub.desk.handle(classroom.GetLinks, links.get_links)
    hub.desk.handle(classroom.MakeLink, links.make_link)
    hub.desk.handle(classroom.RevokeLink, links.revoke_link)
    hub.desk.handle(classroom.AddBoard, members.add_board)
    hub.desk.handle(classroom.TakeSeat, members.take_seat)
    hub.desk.handle(classroom.RenameBoard, members.rename_board)
    hub.desk.handle(classroom.MoveBoard, members.move)
    hub.desk.handle(classroom.RemoveBoard, members.remove)
    hub.desk.handle(classroom.SetClass, whole_class.set_class)
    hub.desk.handle(classroom.SendClass, whole_class.send_class)
    hub.desk.handle(classroom.NewClass, whole_class.new_class)


async def _watch(call: Call, command: classroom.Watch) -> None:
    call.hub.feeds.watch(command.feeds, command.fresh)
    if "directory" in command.fresh:
        call.hub.changed()
