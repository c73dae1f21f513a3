import multiprocessing
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import polars  # noqa: F401 (it changes how Ctrl-C reaches a waiting thread)
import pytest
from command import HARM, MESSAGES, SITE_DANGER, TINY, without_ids

import tamiz
from tamiz import _batches, _native


@pytest.fixture
def threads_never_take_turns() -> Iterator[None]:
    """Another thread can then run only when this one lets go of the GIL."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("threads_never_take_turns")
def test_another_thread_runs_while_a_message_is_screened(engine: tamiz.Engine) -> None:
    results = []
    worker = threading.Thread(target=lambda: results.append(engine.screen(f"{HARM}. " * 1000)))

    worker.start()
    ran_meanwhile = not results
    worker.join()

    assert ran_meanwhile and results


def test_threads_can_share_an_engine(engine: tamiz.Engine) -> None:
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(engine.screen_all, [MESSAGES] * 4)) == [engine.screen_all(MESSAGES)] * 4


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_long_call_and_leaves_no_thread_working(threads: int) -> None:
    texts, screened = [HARM] * 50_000, []
    threads_before = threading.active_count()
    # A job that a shell runs in the background starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt_at_the_thousandth(result: tamiz.Result) -> None:
        screened.append(result)
        if result["id"] == "1000":
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        _batches.screen(_native.Engine(TINY, None, None, None), texts, threads, interrupt_at_the_thousandth)

    assert len(screened) < len(texts) / 2
    assert threading.active_count() == threads_before


def test_the_built_in_model_is_not_in_its_engines_pickle() -> None:
    engine = tamiz.Engine()
    pickled = pickle.dumps(engine)

    assert len(pickled) < 200
    assert pickle.loads(pickled).screen(HARM) == engine.screen(HARM)


def test_a_pickle_keeps_the_bundle_signs_and_recall_without_their_files(site_engine: tamiz.Engine) -> None:
    twice_pickled = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(site_engine))))
    results = twice_pickled.screen_all([SITE_DANGER, *MESSAGES])

    assert results[0]["urgent"]
    assert results == site_engine.screen_all([SITE_DANGER, *MESSAGES])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_other_processes_give_the_same_results(site_engine: tamiz.Engine, method: str) -> None:
    texts = [SITE_DANGER, *MESSAGES[-7:]]
    expected = site_engine.screen_all(texts, threads=2)

    with multiprocessing.get_context(method).Pool(2) as pool:
        one_by_one = pool.map(site_engine.screen, texts)
        on_threads = pool.apply(site_engine.screen_all, [texts], {"threads": 2})

    assert without_ids(one_by_one) == without_ids(expected)
    assert on_threads == expected
    assert isinstance(on_threads[0], tamiz.Result)
