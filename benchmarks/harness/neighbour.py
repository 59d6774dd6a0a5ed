"""A second table, in a process of its own, that talks all the time and notes its longest wait."""

import asyncio
import multiprocessing
import time
from contextlib import asynccontextmanager, contextmanager

from harness.server import Client
from harness.tables import SAY, Table


def talk(port, path, token, worst):
    async def for_ever(client):
        while True:
            began = time.perf_counter()
            await client.ask(path, SAY, token)
            worst.value = max(worst.value, time.perf_counter() - began)
            await asyncio.sleep(0.01)

    asyncio.run(for_ever(Client(port)))


@asynccontextmanager
async def neighbour(server):
    """Yield a context manager that prints how long its body took, and the other table waited."""
    table = await Table.seated(server, "sealed")
    await table.get("/t/{id}")  # a server's first page compiles the templates, whoever asks for it
    spawning = multiprocessing.get_context("spawn")
    worst = spawning.Value("d", 0)
    arguments = server.port, f"{table.path}/moves", table.tokens["GM"], worst
    process = spawning.Process(target=talk, args=arguments)
    process.start()

    @contextmanager
    def row(name):
        notes = []
        worst.value = 0
        began = time.perf_counter()
        yield notes
        notes.append(f"{(time.perf_counter() - began) * 1000:,.0f} ms")
        waited, worst.value = worst.value, 0
        while not worst.value:  # for a move that was held up to be answered
            time.sleep(0.01)
        waited = max(waited, worst.value) * 1000
        print(f"{name}: {', '.join(notes)}; another table waits {waited:,.0f} ms", flush=True)

    try:
        while not worst.value:
            await asyncio.sleep(0.1)
        yield row
    finally:
        process.kill()
