"""Every form of array has one way in, and gives the right figure or an error that says why not."""

import array
from collections import deque
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracles import close
from scipy import sparse
from scipy.special import expit, softmax
from sklearn import metrics as sk

import sqleval

random = np.random.default_rng(3)
Y = random.integers(2, size=50)
# Sixteenths are exact in every type of float, and give ties.
P = (random.integers(1, 12, 50) + 4 * Y) / 16
AUC = sk.roc_auc_score(Y, P)


class Tensor:
    """Refuses to convert in the cases in which PyTorch's tensors do."""

    def __init__(self, values, dtype="float32", requires_grad=True, device="cuda"):
        self.values = np.asarray(values, np.float32)
        self.dtype, self.requires_grad, self.device = dtype, requires_grad, device
        self.shape = self.values.shape

    def __len__(self):
        return len(self.values)

    def detach(self):
        return Tensor(self.values, self.dtype, False, self.device)

    def cpu(self):
        return Tensor(self.values, self.dtype, self.requires_grad, "cpu")

    def float(self):
        return Tensor(self.values, "float32", self.requires_grad, self.device)

    def __array__(self, dtype=None, copy=None):
        if (self.dtype, self.requires_grad, self.device) != ("float32", False, "cpu"):
            raise RuntimeError("Can't call numpy() on this Tensor")
        return self.values


class OnlyArray:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        if self.values is None:
            raise TypeError("Implicit conversion is not allowed")
        return self.values


FORMS = {
    "tensor": Tensor,
    "bfloat16": lambda x: Tensor(x[:, None], "torch.bfloat16"),
    "scalar tensors": lambda x: [Tensor(each) for each in x],
    "tensors of one": lambda x: [Tensor([each]) for each in x],
    "scalar arrays": lambda x: [np.array(each) for each in x],
    "series of tensors": lambda x: pd.Series([np.array(each) for each in x], dtype=object),
    "lists of one": lambda x: x[:, None].tolist(),
    "only __array__": OnlyArray,
    "matrix": lambda x: np.matrix(x).T,
    "three axes": lambda x: x[:, None, None],
    "big-endian": lambda x: x.astype(">f8"),
    "big-endian series": lambda x: pd.Series(x.astype(">f8")),
    "long double": lambda x: x.astype(np.longdouble),
    "float16": lambda x: x.astype(np.float16),
    "strided": lambda x: np.c_[x, x][:, 1],
    "array.array": lambda x: array.array("d", x),
    "deque": deque,
    "generator": iter,
    "arrow": pa.array,
    "arrow table": lambda x: pa.table({"x": x}),
    "pandas index": pd.Index,
    "pandas sparse": lambda x: pd.Series(pd.arrays.SparseArray(x)),
    "scipy sparse": lambda x: sparse.csr_matrix(x[:, None]),
}


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_is_a_column(form):
    arrays = {"label": form(Y), "score": form(P), "weight": form(P + 1)}
    got = sqleval.evaluate(**arrays, metrics="roc_auc")["roc_auc"].item()
    assert close(got, sk.roc_auc_score(Y, P, sample_weight=P + 1))


def test_a_dict_of_arrays_takes_the_same_way_in():
    source = {"y": Tensor(Y), "p": Tensor(P, "bfloat16"), "g": "all"}
    assert close(sqleval.evaluate(source, label="y", score="p", by="g")["roc_auc"].item(), AUC)


@pytest.mark.parametrize(
    "form",
    [
        Tensor,
        lambda x: [Tensor(row) for row in x],
        lambda x: x.astype(np.float16),
        lambda x: x.astype(object),
        lambda x: x[:, None, :],
        np.asfortranarray,
        np.ma.array,
    ],
)
def test_each_form_is_a_matrix(form, engine):
    got = sqleval.evaluate(label=Y, score=form(np.c_[1 - P, P]), engine=engine)
    assert close(got["roc_auc"].item(), AUC)


@pytest.mark.parametrize(
    "score",
    [
        np.ma.array(np.float32([0.9, 0.7, 0.7, 0.2]), mask=[1, 0, 0, 0]),
        [None, *np.float32([0.7, 0.7, 0.2])],
        [pd.NA, *map(Tensor, [0.7, 0.7, 0.2])],
        list(np.float32([np.nan, 0.7, 0.7, 0.2])),
        np.ma.masked_equal(np.float32([[0, 9], [0.3, 0.7], [0.3, 0.7], [0.8, 0.2]]), 9),
        [None, *np.float32([[0.3, 0.7], [0.3, 0.7], [0.8, 0.2]])],
    ],
)
def test_a_float32_beside_a_missing_value_still_meets_its_threshold(score, engine):
    got = sqleval.evaluate(
        label=[1, 1, 0, 0], score=score, threshold=0.7, metrics=["tp", "fp"], engine=engine
    )
    assert got.select("n_missing", "tp", "fp").row(0) == (1, 1, 1)


@pytest.mark.parametrize("marker", [pd.NA, pd.NaT, np.nan, np.ma.masked, None])
@pytest.mark.parametrize("labels", [(False, True), (0, 1), ("no", "yes"), (b"no", b"yes")])
def test_any_marker_among_objects_is_missing(marker, labels):
    label = np.array([labels[each] for each in Y], object)
    label[:1] = np.array([None], object)
    got = sqleval.evaluate(label=[marker, *label[1:]], score=P)
    assert got["n_missing"].item() == 1
    assert close(got["roc_auc"].item(), sk.roc_auc_score(Y[1:], P[1:]))


MONTHS = np.datetime64("2026-01") + np.arange(50) % 5
QUARTERS = [(date(2026, 1, 1), 30), (date(2026, 4, 1), 20)]


@pytest.mark.parametrize(
    "times",
    [
        *(MONTHS.astype(f"datetime64[{unit}]") for unit in ("M", "D", "h", "s", "ns")),
        list(MONTHS.astype("datetime64[ns]")),
        pd.PeriodIndex(MONTHS.astype(str), freq="M"),
        pd.Series(pd.PeriodIndex(MONTHS.astype(str), freq="M")),
    ],
)
def test_times_in_any_unit_are_cut_into_periods(times, engine):
    got = sqleval.evaluate(label=Y, score=P, by=sqleval.every(times, "quarter"), engine=engine)
    assert got.select("quarter", "n").rows() == QUARTERS


def test_a_frames_periods_are_cut_into_longer_ones(engine):
    frame = pd.DataFrame({"y": Y, "p": P, "m": pd.PeriodIndex(MONTHS.astype(str), freq="M")})
    by = [sqleval.every("m", "quarter"), "m"]
    got = sqleval.evaluate(frame, label="y", score="p", by=by, engine=engine)
    assert got.select("quarter", "m").row(3) == (date(2026, 4, 1), "2026-04")
    assert list(frame) == ["y", "p", "m"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"score": OnlyArray(None)}, "Cannot read score.*Implicit conversion"),
        ({"score": P + 0j}, "score has the type complex"),
        ({"score": np.zeros((50, 2, 2))}, r"score has the shape \(50, 2, 2\)"),
        ({"score": set(P)}, "score is a single set"),
        ({"score": 0.5}, "score is a single float"),
        ({"score": [object()] * 50}, "score holds objects"),
        ({"score": [0.5, *[[0.5, 0.5]] * 49]}, "both single values and lists"),
        ({"score": P, "label": [["a", "b"], ["a"]] * 25}, 'label "label" holds lists'),
        ({"score": P, "label": pd.DataFrame({"a": Y, "b": Y})}, "label has 2 columns"),
        ({"prediction": np.c_[P, P]}, "prediction holds lists.*as score"),
        ({"prediction": np.c_[P, P].tolist()}, "prediction holds lists.*as score"),
        ({"prediction": P}, "as score"),
    ],
)
def test_what_is_no_array_is_named(arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        sqleval.evaluate(**{"label": Y} | arguments)


def test_empty_lists_are_no_cases_or_no_groups():
    assert sqleval.evaluate(label=[], score=[])["n"].item() == 0
    assert sqleval.evaluate(label=Y, score=P, by=[])["n"].item() == 50


def test_indexes_in_two_orders_are_refused():
    label, score = pd.Series(Y), pd.Series(P)
    shuffled = score.sort_values()
    calls = [
        {"label": label, "score": shuffled},
        {"label": Y, "score": [score, shuffled]},
        {"label": label, "score": shuffled.to_frame("p")},
        {"label": label, "score": P, "by": sqleval.bins(shuffled, 0.5)},
        {"source": {"y": label, "p": shuffled}, "label": "y", "score": "p"},
    ]
    for arguments in calls:
        with pytest.raises(sqleval.Error, match="same keys"):
            sqleval.evaluate(**arguments)


def test_indexes_of_other_keys_go_by_position():
    held_out = pd.Series(Y, index=random.permutation(200)[:50])
    assert close(sqleval.evaluate(label=held_out, score=pd.Series(P))["roc_auc"].item(), AUC)


def test_lists_of_one_in_a_source_are_numbers(tmp_path, engine):
    frame = pl.DataFrame({"y": Y, "p": P[:, None].tolist(), "q": P})
    frame.write_ndjson(path := tmp_path / "a.jsonl")
    for source in (frame, path):
        got = sqleval.evaluate(source, label="y", score=["p", "q"], engine=engine)
        assert got["model"].to_list() == ["p", "q"] and close(got["roc_auc"], [AUC, AUC])


def test_a_float16_class_score_meets_its_threshold(engine):
    given = {"label": [1], "score": np.float16([[0.9, 0.1]]), "threshold": 0.1}
    assert sqleval.evaluate(**given, metrics="tp", engine=engine)["tp"].item() == 1


def test_float16_lists_in_parquet(tmp_path, engine):
    pl.DataFrame({"y": Y, "p": np.float16(np.c_[1 - P, P])}).write_parquet(tmp_path / "a.parquet")
    got = sqleval.evaluate(tmp_path / "a.parquet", label="y", score="p", engine=engine)
    assert close(got["roc_auc"].item(), AUC)


PETS = np.array(["cat", "dog", "eel"])
PLACE = random.integers(3, size=50)
SCORES = softmax(random.normal(size=(50, 3)) + 2 * np.eye(3)[PLACE], axis=1)
ACCURACY = sk.accuracy_score(PLACE, SCORES.argmax(axis=1))


def accuracy(**arguments):
    return sqleval.evaluate_multiclass(**arguments, metrics="accuracy")["accuracy"].item()


def test_columns_named_as_the_classes_are_matched_by_name():
    frame = pd.DataFrame(SCORES, columns=["Cat", "Dog", "Eel"]).iloc[:, [2, 0, 1]]
    assert close(accuracy(label=PETS[PLACE], score=frame, classes=PETS), ACCURACY)
    each = sqleval.evaluate(
        frame.assign(y=PETS[PLACE]), label="y", score=list(frame), classes=PETS, positive="dog"
    )
    assert close(each["roc_auc"].item(), sk.roc_auc_score(PLACE == 1, SCORES[:, 1]))


@pytest.mark.parametrize(
    ("names", "classes"),
    [(["p_dog", "p_cat", "p_eel"], PETS), (["dog", "b", "c"], PETS), (list("012"), [2, 0, 1])],
)
def test_names_that_hint_at_another_order_are_refused(names, classes):
    with pytest.raises(sqleval.Error, match="another order"):
        accuracy(label=np.array(classes)[PLACE], score=pl.DataFrame(SCORES, names), classes=classes)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, pl.DataFrame, lambda x: list(x.T)])
def test_names_that_only_count_go_by_position(form):
    for classes in (np.array([2, 0, 1]), np.array([3, 1, 2])):
        assert close(accuracy(label=classes[PLACE], score=form(SCORES), classes=classes), ACCURACY)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_over_ten_classes_of_digits_as_text_need_their_order(form):
    classes = sorted(map(str, range(11)))
    scores = form(np.eye(11))
    with pytest.raises(sqleval.Error, match="order in classes"):
        accuracy(label=classes, score=scores)
    assert accuracy(label=classes, score=scores, classes=classes) == 1
    assert accuracy(label=range(11), score=scores) == 1
    assert accuracy(label=list("0123456789"), score=form(np.eye(10))) == 1


@pytest.mark.parametrize("labels", [(-1, 1), ("N", "Y"), ("no", "yes"), (False, True)])
def test_labels_that_sort_as_0_and_1_need_no_classes(labels, engine):
    given = {"label": np.array(labels)[Y], "score": np.c_[1 - P, P], "engine": engine}
    assert close(sqleval.evaluate(**given)["roc_auc"].item(), AUC)
    assert close(sqleval.evaluate(**given, classes=labels)["roc_auc"].item(), AUC)


@pytest.mark.slow
def test_logits_reach_expressions_charts_and_the_report():
    frame = pl.DataFrame({"y": Y, "z": 8 * P - 4}).with_columns(p=expit(8 * P - 4))
    brier = frame.select(sqleval.polars.brier("y", "z", logits=True)).item()
    assert close(brier, sk.brier_score_loss(Y, frame["p"]))
    assert f"{brier:.3f}" in sqleval.report(frame, label="y", score="z", logits=True).html
    chart = sqleval.plot.calibration(frame, label="y", score="z", logits=True)
    (points,) = chart.to_dict()["datasets"].values()
    assert close(sum(point["x"] * point["n"] for point in points), frame["p"].sum())
    page = sqleval.report(label=PLACE, score=np.log(SCORES) + PLACE[:, None], logits=True)
    assert f"{sk.log_loss(PLACE, SCORES):.3f}" in page.html
