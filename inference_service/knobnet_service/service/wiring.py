"""Puts rooms, boards and features together, from what the database holds. Each part is given only what it needs."""

from knobnet_service.features.bench.live_cases import Bench
from knobnet_service.features.bench.outputs import LiveOutputs
from knobnet_service.features.classroom.class_change import ClassChange
from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.homework import Homework
from knobnet_service.features.classroom.links import LinkCommands
from knobnet_service.features.classroom.members import Members
from knobnet_service.features.classroom.own_rooms import OwnRooms
from knobnet_service.features.classroom.placing import Placing
from knobnet_service.features.classroom.roster import Learner, Roster
from knobnet_service.features.classroom.students import Students
from knobnet_service.features.classroom.whole_class import WholeClass
from knobnet_service.features.contests.commands import ContestCommands
from knobnet_service.features.contests.contests import Contests
from knobnet_service.features.contests.race import Races
from knobnet_service.features.contests.results import Results
from knobnet_service.features.episode_feeds import EpisodeFeeds
from knobnet_service.features.inside.insides import Insides
from knobnet_service.features.language.model_keeper import ModelKeeper
from knobnet_service.features.language.texts import Texts
from knobnet_service.features.picture_feeds import PictureFeeds
from knobnet_service.features.room_feeds import RoomFeeds
from knobnet_service.features.room_setup import RoomSetup
from knobnet_service.features.teaching.attempts import Attempts
from knobnet_service.features.teaching.class_report import ClassLists, ClassReport
from knobnet_service.features.teaching.coach import Coach
from knobnet_service.features.teaching.course import Course
from knobnet_service.features.teaching.curves import Curves
from knobnet_service.features.teaching.explanations import Explanations
from knobnet_service.features.teaching.lesson_folder import LessonFolder
from knobnet_service.features.teaching.lesson_pages import LessonPages
from knobnet_service.features.teaching.marking import Marking
from knobnet_service.features.teaching.moments import Moments
from knobnet_service.features.teaching.progress import ProgressBook
from knobnet_service.features.workshop.building import Builder
from knobnet_service.features.workshop.challenge_list import ChallengeList
from knobnet_service.features.workshop.files import Models
from knobnet_service.features.workshop.freezing import Freezing
from knobnet_service.features.workshop.mistakes import MistakeLists
from knobnet_service.features.workshop.move_list import MoveLists
from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.features.workshop.replay import Replay
from knobnet_service.features.workshop.snapshots import Snapshots
from knobnet_service.features.workshop.table_preview import TablePreviews
from knobnet_service.features.workshop.training import Trainers
from knobnet_service.rooms import Boards, RoomContext, Rooms, Setups
from knobnet_service.rooms.boards.inbox import Inbox
from knobnet_service.rooms.boards.lcd import Captions
from knobnet_service.rooms.boards.menu import Menu
from knobnet_service.rooms.score_queue import ScoreQueue
from knobnet_service.runtime import Clock, Jobs, Revision
from knobnet_service.runtime.photos import Photos
from knobnet_service.service.directory import DirectoryBuilder
from knobnet_service.service.feeds import Feeds
from knobnet_service.service.room_names import RoomNames
from knobnet_service.service.router import CommandRouter
from knobnet_service.store import Store
from knobnet_service.tasks.challenges import Library
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.settings import DataFolder


class Core:
    """All that the service holds in memory. After a failed commit, it is thrown away and made anew."""

    def __init__(self, data: DataFolder, store: Store, jobs: Jobs, clock: Clock, versions: Revision) -> None:
        library, tasks = Library(data.challenges), TaskStore(data.tasks)
        setups = Setups(library, tasks, jobs)
        context = self.context = RoomContext(clock, store, ScoreQueue(jobs, clock), Revision())
        classes = self.classes = Classes(store, context.listing)
        rooms = self.rooms = Rooms(classes.present, tasks, context)
        boards = self.boards = Boards(rooms, context)
        room_name = RoomNames(rooms, boards)
        feeds = self.feeds = Feeds(versions, context.listing, rooms.revision_of, room_name, jobs, clock)

        contests = self.contests = Contests(rooms, context, jobs)
        contests.deleted.listen(classes.drop_contest_links)
        roster = self.roster = Roster(classes, boards, store)
        own_rooms = OwnRooms(classes, rooms, boards)
        whole_class = WholeClass(classes, own_rooms, rooms, boards, setups)
        class_change = ClassChange(classes, roster, rooms, boards, setups, contests, data, jobs)
        curves = Curves(rooms, boards, jobs, clock)
        coach = Coach(rooms, boards, curves, feeds.is_watched, context, jobs)
        challenges = ChallengeList(library, rooms, context, jobs)
        trainers = Trainers(rooms, context, jobs)
        replacer = Replacer(rooms, setups, trainers)
        replay = Replay(rooms, boards, replacer, store.path, tasks, jobs)
        texts = Texts(rooms, boards, replay.after_move, jobs)
        builder = Builder(rooms, setups, trainers, tasks, context, jobs)
        snapshots = Snapshots(rooms, replacer, setups, tasks, context)

        lessons = LessonFolder(data.lessons, lambda: challenges.summaries, clock)
        attempts, book, learner = Attempts(store), ProgressBook(store), roster.learner
        marking = Marking(lessons, attempts, book, learner, coach.level, trainers.runs, rooms, boards, context)
        course = Course(
            lessons, attempts, book, marking, learner, whole_class.send, rooms, setups, store.path, tasks, jobs
        )

        def has_marks(classroom: str, of: Learner) -> bool:
            return book.has_any(of.key) or contests.may_have_points(classroom, of.boards)

        placing = Placing(
            classes, roster, own_rooms, rooms, boards, setups, contests, context, jobs, course.will_return
        )
        members = Members(classes, roster, own_rooms, rooms, boards, setups, has_marks)
        lists = ClassLists(classes.find, roster.learners, learner, contests.points)
        coach.led.listen(marking.count_hint)
        replacer.started_over.listen(course.keep_lesson)
        builder.built.listen(course.follow_build)
        roster.room_made.listen(course.share_lesson)
        roster.merged.listen(book.merge)
        roster.erasing.listen(lambda _, learners: book.erase(learners))
        rooms.erasing.listen(attempts.erase_rooms)

        photos = Photos(clock)
        self.features = [
            *(feeds, photos, RoomSetup(rooms, boards, setups, photos, jobs)),
            RoomFeeds(rooms, boards, contests.clock_of, jobs, clock),
            *(members, placing, whole_class, class_change, LinkCommands(classes, roster, members, rooms, contests)),
            Students(classes, roster, placing, own_rooms, rooms, boards),
            Homework(classes, roster, placing, own_rooms, rooms, boards, setups, context),
            ContestCommands(contests, rooms, boards, setups, jobs, clock),
            Results(contests, roster.name_in, roster.is_removed, tasks, context, jobs),
            *(coach, curves, PictureFeeds(rooms, jobs, clock), Explanations(rooms, jobs), lessons, course, marking),
            LessonPages(lessons, book, marking, course, learner, rooms, context.listing, jobs),
            ClassReport(lessons, book, marking, lists, boards, context.listing, jobs),
            *(challenges, trainers, replacer, snapshots, Models(rooms, setups, replacer, library, tasks, jobs)),
            replay,
            Bench(rooms, boards, setups, replacer, replay.resume, store.path, tasks, jobs),
            *(builder, Freezing(rooms), MistakeLists(rooms, jobs)),
            Moments(rooms, replay.after_move, jobs),
            *(EpisodeFeeds(rooms, trainers.picture, jobs, clock), Races(contests, store.path, tasks, jobs)),
            *(texts, ModelKeeper(data.models, challenges.list_again, rooms, jobs, clock)),
            MoveLists(rooms, boards, store.path, tasks, jobs),
            TablePreviews(jobs),
            Insides(rooms, photos, jobs),
        ]

        menu = Menu(coach.asked_on_lcd, jobs)
        self.captions = Captions(menu, coach.lcd_hint, contests.seconds_left, contests.rank, texts.next_words.caption)
        self.inbox = Inbox(boards, menu, texts.predict, jobs, clock)
        self.outputs = LiveOutputs(boards, contests.awaits_round, context, jobs)
        self.directory = DirectoryBuilder(context, classes, roster, placing, rooms, boards, contests, challenges)
        self.router = CommandRouter(self.features, self.directory, room_name, store, jobs, clock)
        feeds.offer(source for feature in self.features for source in feature.sources())
        roster.erasing.listen(lambda *_: self.router.forget_answers())
        roster.erasing.listen(lambda *_: store.scrub_after_commit(rebuild=True))

    def tick(self) -> None:
        for room in self.rooms:
            room.tick()
        for board in self.boards:
            board.tick(self.context.clock.now)
        for feature in self.features:
            feature.tick()
