"""What the server spends on the messages of each channel."""

from peer import DEFAULT_BUNDLE, TINY_BUNDLE

from . import screening
from .device import Device, Server, wait_until
from .inputs import Message, file_of, messages
from .measure import Bench, Costs

ANSWERS = {
    "medicine": "the white pills for my blood pressure and aspirin",
    "patient": "me, 40",
    "contact": "600 111 222",
}


def visit_kiosk(server: Server, visits: list[Message], answers: dict[str, str] | None) -> None:
    for visit in visits:
        server.call("POST", "/v1/kiosk", {"id": visit.id, "lang": "en", "text": visit.text, "answers": answers})


def deliver_sms(device: Device, backlog: list[Message]) -> None:
    """Writes each as Gammu's files backend does, and waits until the server has taken them."""
    for index, sms in enumerate(backlog):
        arriving = device.bench.folder / "arriving"
        arriving.write_text(f"\ufeff{sms.text}", encoding="utf-16-be")
        arriving.rename(device.inbox / f"IN20270301_101500_{index % 100:02}_{sms.sender}_00.txt")
    wait_until(lambda: not any(device.inbox.iterdir()))


def each_channel(bench: Bench, count: int) -> Costs:
    device, sent = Device(bench, "site", tiny=True), messages(count)
    yield "Screening alone", bench.run(bench.library, file_of(bench.folder, sent), "--model", TINY_BUNDLE)
    with device.serving() as server:
        yield "HTTP", server.cost_of(lambda: server.post(sent))
        yield "The kiosk's report", server.cost_of(lambda: visit_kiosk(server, sent, None))
        yield "The kiosk's three answers", server.cost_of(lambda: visit_kiosk(server, sent, ANSWERS))
        yield "SMS, from the inbox", server.cost_of(lambda: deliver_sms(device, sent))


def beside_screening(bench: Bench, count: int) -> Costs:
    sent = messages(count)
    file = file_of(bench.folder, sent)
    yield "Screening alone", bench.run(bench.library, file, "--model", DEFAULT_BUNDLE)
    with Device(bench, "site", tiny=False).serving() as server:
        yield "HTTP", server.cost_of(lambda: server.post(sent))
    yield "`tamiz screen`", screening.command(bench, file, bundle=DEFAULT_BUNDLE)
    yield "Python's `screen_all`", screening.python(bench, file, "`screen_all`", DEFAULT_BUNDLE)
