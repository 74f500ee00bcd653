from datetime import date

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlglot

from segmentation.errors import InputError
from segmentation.export.sql import DIALECTS, to_sql
from segmentation.features import SCALINGS
from segmentation.scoring import score
from segmentation.settings import Orders, Settings
from tests.scoring.cases import REGION, SETTINGS, fit, order_log, people


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    options = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = builder.config(map=options).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["duckdb", pytest.param("spark", marks=pytest.mark.slow)])
def run(request, tmp_path):
    def execute(model, frame, **options):
        table, query = pa.Table.from_pandas(frame), to_sql(model, "order", request.param, **options)
        if request.param == "duckdb":
            return sorted(duckdb.connect().register("order", table).execute(query).fetchall())
        session, path = request.getfixturevalue("spark"), tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet"
        pq.write_table(table, path, coerce_timestamps="us")
        session.read.parquet(str(path)).createOrReplaceTempView("`order`")
        return sorted(map(tuple, session.sql(query).collect()))

    return execute


def in_python(scores):
    details = scores.details[["segment", "segment_name"]].astype(object)
    cells = details.where(details.notna(), None).to_numpy()
    return sorted((who, *row) for who, row in zip(scores.customers.frame["CustomerID"], cells, strict=True))


@pytest.mark.parametrize(("scaling", "blanks"), [*((scaling, "fill") for scaling in SCALINGS), ("log", "leave_out")])
def test_sql_gives_the_labels_of_python(run, scaling, blanks):
    model, _, _ = fit(people(), SETTINGS.but(scaling=scaling, blanks=blanks))
    frame = people(2000, seed=1)
    frame.loc[:50, REGION], frame.loc[40:90, "Channel"] = "unseen", 9
    scores = score(model, frame)
    assert scores.labels.nunique() == 4
    assert run(model, frame) == in_python(scores)


@pytest.mark.parametrize("end", [None, date(2026, 1, 1)])
def test_time_moves_on_as_in_python(run, end):
    model, _, _ = fit(people(), SETTINGS)
    frame = people(seed=1)
    frame["last seen"] += pd.Timedelta(days=400)
    frame.loc[0, "last seen"] = pd.Timestamp("2204-01-01")
    assert run(model, frame, end=end) == in_python(score(model, frame, end=end))


def test_an_order_model_reads_a_table_of_customers(run):
    model, _, customers = fit(order_log(), Settings(orders=Orders()))
    assert customers.fixed_group.any()
    assert run(model, customers.frame) == in_python(score(model, order_log()))


def test_ties_and_a_column_called_segment(run):
    model, _, _ = fit(pd.DataFrame({"segment": [0.5, 0.5, 2.5, 2.5]}), Settings(columns=("segment",), scaling="raw"), 2)
    assert run(model, pd.DataFrame({"segment": [1.5, np.inf]}))[0] == (1.5, 1, model.names[0])
    assert "AS segment_2" in to_sql(model, "t", "duckdb")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_is_one_select_on_the_named_table(dialect):
    (query,) = sqlglot.parse(to_sql(fit(people(), SETTINGS)[0], 'crm.t; DROP TABLE `x"', dialect), dialect)
    tables = {(table.db, table.name) for table in query.find_all(sqlglot.exp.Table) if table.db}
    assert (query.key, tables) == ("select", {("crm", 't; DROP TABLE `x"')})


@pytest.mark.parametrize(
    ("table", "dialect", "message"),
    [("t", "excel", "Choose duckdb"), ("a..b", "duckdb", "not a table name"), ("${x}", "spark", "Rename it")],
)
def test_refusals(table, dialect, message):
    with pytest.raises(InputError, match=message):
        to_sql(fit(people(), SETTINGS)[0], table, dialect)
