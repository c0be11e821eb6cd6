"""Challenge files with a [world] section. docs/worlds.md explains every key."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import Field

from knobnet_service.network import Network
from knobnet_service.tasks import grid
from knobnet_service.tasks.challenges import sources, spec_file
from knobnet_service.tasks.challenges.drafts import Draft, given
from knobnet_service.tasks.challenges.kind import Kind
from knobnet_service.tasks.challenges.spec import Design, Heading, Knobs, Section, Seed, Start, Training, one_of
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.task import Origin, Task
from knobnet_service.tasks.worlds import WORLDS, Settings, WorldTask
from knobnet_service.training import WORLD_METHODS, Method, Recipe
from knobnet_shared.errors import KnobnetError

FIRST_VERSION = 2  # of the challenge file, with worlds
MAX_STARTS = 64
_DESIGN_KEYS = {"hidden", "activation", "output", "file"}


class WorldSection(Section):
    name: Annotated[str, one_of(*WORLDS)]
    seed: Seed = 0
    starts: Annotated[int, Field(ge=1, le=MAX_STARTS)] | None = None


class WorldTraining(Training):
    method: Annotated[Method, one_of(*WORLD_METHODS)] | None = None
    population: int | None = None
    mutation: float | None = None

    def recipe(self) -> Recipe:
        return replace(Recipe(method="evolve", epochs=60, target=0), **self.model_dump(exclude_none=True))


class WorldSpec(Heading):
    goal: Annotated[str, Field(max_length=500)] = "Get as far as you can."
    world: WorldSection
    network: Design = Design()
    start: Start = Start()
    knobs: Knobs | None = None
    training: WorldTraining = WorldTraining()


class WorldKind(Kind[WorldSpec]):
    section, built_in, task, spec = "world", Path(__file__).with_name("builtin") / "worlds", WorldTask, WorldSpec

    def validate(self, document: Mapping[str, Any]) -> WorldSpec:
        spec = super().validate(document)
        if spec.version < FIRST_VERSION:
            raise KnobnetError(f"a world needs version {FIRST_VERSION}; make the first line: version = {FIRST_VERSION}")
        if foreign := spec.network.model_fields_set - _DESIGN_KEYS:
            raise KnobnetError(f"network: a world takes no {min(foreign)}; remove it")
        with blame("training"):
            spec.training.recipe()
        return spec

    def files(self, spec: WorldSpec) -> list[str]:
        return [spec.network.file] if spec.network.file else []

    def read(self, name: str, spec: WorldSpec, folder: Path, origin: Origin) -> WorldTask:
        world, design, start = WORLDS[spec.world.name], spec.network, spec.start
        settings = Settings(
            world=world.name,
            seed=spec.world.seed,
            starts=spec.world.starts or world.usual_starts,
            title=spec.title,
            goal=spec.goal,
            credit=spec.credit,
            par=spec.par,
            random_start=not design.file and start.values is None and start.spread != 0,
            start_seed=start.seed,
            spread=start.spread,
        )
        knobs = Grid(spec.knobs.low, spec.knobs.high, spec.knobs.step) if spec.knobs else None
        knobs = knobs or (grid.USUAL if spec.par else None)
        with blame("network"):
            if design.file:
                network = sources.model(folder / design.file)
            else:
                sizes = [len(world.input_names), *design.hidden, len(world.output_names)]
                network = Network.dense(sizes, design.activation, design.output)
        if start.values is not None:
            with blame("start.values"):
                network.load_vector(start.values)
        with blame("network"):
            return WorldTask(name, settings, network, knobs, spec.training.recipe(), origin)

    def draft_of_text(self, name: str, spec: WorldSpec, beside: Path | None) -> Draft:
        draft = Draft(name, spec_file.as_document(spec))
        if file := spec.network.file:
            if beside is None:
                raise KnobnetError(f"it needs the file {file}, which an upload cannot bring along")
            with blame("network"):
                draft.keep_model(sources.model(beside / file))
        return draft

    def draft_of_task(self, name: str, title: str, task: Task, folder: Path) -> Draft:
        """It always starts where the task does without a seed."""
        task = cast(WorldTask, task)
        settings = task.settings
        document = {"version": FIRST_VERSION, "title": title, "goal": task.goal, "credit": task.credit}
        draft = Draft(name, document | given(par=task.par, knobs=task.knobs and task.knobs._asdict()))
        draft.document["world"] = {"name": settings.world, "seed": settings.seed, "starts": settings.starts}
        draft.document["training"] = given(**asdict(task.recipe))
        draft.keep_model(task.start())
        return draft
