"""Default training on real tables, beside scikit-learn's linear models, on rows that neither has seen.

Each table is cut into four folds. For each, the other three are saved as a CSV file and added as a challenge with
nothing but the target named. It is trained as `knobnet train` does, and the fold's own rows go through what
`knobnet predict` does. Knobnet keeps 30% of the file out of training; scikit-learn learns from all of it, with gaps
filled, numbers standardised and words one-hot. The time is the longest that a fold took to be added and trained.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn import datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.report import Row, show
from knobnet_service.tasks.challenges import Library, sources
from knobnet_service.tasks.tables.asking import labels, read_questions
from knobnet_shared.tables import TableChoices

FOLDS = 4
MARGIN = 0.05
MOST_SECONDS = 10


def run() -> Iterator[Row]:
    shipped = Path(sources.__file__).parent
    yield compare("Palmer penguins", pd.read_csv(shipped / "penguins.csv"), "species", classes=True)
    yield compare("concrete", pd.read_csv(shipped / "concrete.csv"), "strength", classes=False)
    for name in ("iris", "wine", "breast_cancer", "digits", "diabetes"):
        frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
        yield compare(name.replace("_", " "), frame, "target", classes=name != "diabetes")


def compare(name: str, frame: Any, target: str, classes: bool) -> Row:
    ours, theirs, truth = [], [], []
    seconds, solved = 0.0, 0
    for seen, unseen in KFold(FOLDS, shuffle=True, random_state=0).split(frame):
        known, asked = frame.iloc[seen], frame.iloc[unseen].drop(columns=target)
        with TemporaryDirectory() as folder:
            began, content = time.perf_counter(), known.to_csv(index=False).encode()
            challenge = Library(Path(folder)).add_table("table", content, name, [target], TableChoices(labels=classes))
            network = challenge.start()
            challenge.trainer(network, challenge.recipe).run()
            seconds = max(seconds, time.perf_counter() - began)
        solved += challenge.solves(network)
        outputs = network.predict(read_questions(asked.to_csv(index=False).encode(), name, network).inputs)
        ours.extend(labels(network, outputs) if classes else outputs[:, 0])
        wanted = frame[target].astype(str if classes else float)
        theirs.extend(_linear(classes).fit(known.drop(columns=target), wanted.iloc[seen]).predict(asked))
        truth.extend(wanted.iloc[unseen])
    score, measure = (accuracy_score, "accuracy") if classes else (r2_score, "R²")
    own, linear = score(truth, ours), score(truth, theirs)
    return Row(
        f"Default training on {name}, unseen rows",
        f"{measure} {own:.3f} in {seconds:.1f} s; default goal met in {solved} of {FOLDS}",
        f"scikit-learn's linear model: {linear:.3f}",
        f"at most {MARGIN} below it, in under {MOST_SECONDS} s",
        own >= linear - MARGIN and seconds < MOST_SECONDS,
    )


def _linear(classes: bool) -> Any:
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(columns, LogisticRegression(max_iter=1000) if classes else LinearRegression())


if __name__ == "__main__":
    show(run())
