"""A real cluster on this machine: a master, and two executors that are processes of their own."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import command
import pytest
from command import MESSAGES, SITE_DANGER, TINY, manual_examples, without_ids
from pyspark.sql import SparkSession

import tamiz

PARTITIONS = 4


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        # No job begins until both executors are there.
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.ui.enabled": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


def on_both_executors(spark: SparkSession, engine: tamiz.Engine, texts: list[str]) -> list[dict[str, Any]]:
    results = spark.sparkContext.parallelize(texts, PARTITIONS).map(engine.screen)
    # Each executor has one daemon, which is the parent of its Python workers.
    daemons, results = zip(*results.map(lambda result: (os.getppid(), result)).collect(), strict=True)
    assert len(set(daemons)) == 2
    return without_ids(results)


def by_the_manual(spark: SparkSession, engine: tamiz.Engine, texts: list[str | None]) -> list[tuple[object, ...]]:
    [example] = [example for example in manual_examples() if "pyspark" in example]
    rows = spark.sparkContext.parallelize(list(enumerate(texts)), PARTITIONS)
    names = {"engine": engine, "messages": spark.createDataFrame(rows, "id long, text string")}
    exec(example, names)
    return [tuple(row)[1:] for row in names["screened"].collect()]


def manual_row(result: dict[str, Any]) -> tuple[object, ...]:
    ade = result["flags"]["ade"]
    reactions = [span["text"] for span in result["spans"] if span["label"] == "reaction" and not span["negated"]]
    alarms = result["urgent"], result["serious"], result.get("unreadable", False)
    return result["text"], ade["flagged"], ade["score"], *alarms, "; ".join(reactions)


def test_executors_need_none_of_a_sites_files(spark: SparkSession, site_engine: tamiz.Engine) -> None:
    texts = [SITE_DANGER, *MESSAGES]
    assert on_both_executors(spark, site_engine, texts) == without_ids(site_engine.screen_all(texts))


def test_the_manuals_example_gives_the_commands_results_and_keeps_a_null(spark: SparkSession) -> None:
    *rows, null = by_the_manual(spark, tamiz.Engine(), [*MESSAGES, None])

    assert rows == [manual_row(result) for result in command.screen(MESSAGES)]
    assert null == (None, None, None, False, False, True, "")


@pytest.mark.full_size
@pytest.mark.parametrize(("model", "count"), [(TINY, 100_000), (None, 2000)])
def test_many_messages_give_the_commands_results(spark: SparkSession, model: Path | None, count: int) -> None:
    texts = [f"{MESSAGES[number % len(MESSAGES)]} {number}" for number in range(count)]
    expected = command.screen(texts, "--model", model) if model else command.screen(texts)
    engine = tamiz.Engine(model)

    assert on_both_executors(spark, engine, texts) == without_ids(expected)
    assert by_the_manual(spark, engine, [*texts]) == [manual_row(result) for result in expected]
