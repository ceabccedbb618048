"""Large synthetic inputs that are no JSON: an export of Nsight Systems, and an XSpace."""
import gzip
import sqlite3
from pathlib import Path

import traces

PROCESS = 1 << 48 | 40 << 24
KERNEL_COLUMNS = ("contextId", "greenContextId", "shortName", "mangledName", "launchType", "cacheConfig", "registersPerThread", "gridX", "gridY",
                  "gridZ", "blockX", "blockY", "blockZ", "staticSharedMemory", "dynamicSharedMemory", "localMemoryPerThread",
                  "localMemoryTotal", "gridId", "sharedMemoryExecuted")


def write_export(path: Path, kernels: int) -> int:
    """With the columns of a real export. Ten launches go to a range, and a thousand to a step. Gives the number of events."""
    count = f"WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < {kernels - 1})"
    thread = PROCESS | 40
    with sqlite3.connect(path) as database:
        database.executescript(f"""
            PRAGMA journal_mode = OFF;
            CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
            {count} INSERT INTO StringIds SELECT i, iif(i = 0, 'cudaLaunchKernel_v7000', 'void elementwise_kernel<' || i || '>(int)') FROM n LIMIT 401;
            CREATE TABLE NVTX_EVENTS (start, end, eventType, text, globalTid, endGlobalTid, textId, domainId);
            {count} INSERT INTO NVTX_EVENTS SELECT i * 10000, i * 10000 + 99000, 59, 'layer' || (i / 10 % 100), {thread}, NULL, NULL, 0 FROM n WHERE i % 10 = 0;
            {count} INSERT INTO NVTX_EVENTS SELECT i * 10000, i * 10000 + 9999900, 59, 'step ' || (i / 1000), {thread}, NULL, NULL, 0 FROM n WHERE i % 1000 = 0;
            CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, eventClass, globalTid, correlationId, nameId, returnValue, callchainId);
            {count} INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT i * 10000 + 100, i * 10000 + 4000, 0, {thread}, i + 1, 0, 0, NULL FROM n;
            CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, demangledName, {", ".join(KERNEL_COLUMNS)}, graphNodeId);
            {count} INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
                SELECT i * 10000 + 5000, i * 10000 + 8000 + i % 977, 0, 7, i + 1, {PROCESS}, 1 + i % 400, {", ".join("128" for _ in KERNEL_COLUMNS)}, NULL FROM n;""")
    return 2 * kernels + kernels // 10 + kernels // 1000


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def fields_of(message: bytes) -> list[tuple[int, int | bytes]]:
    """Only varints and fields with a length, which is all that the outer messages of an XSpace have."""
    place = 0

    def take() -> int:
        nonlocal place
        value = shift = 0
        while True:
            byte = message[place]
            place, value, shift = place + 1, value | (byte & 127) << shift, shift + 7
            if byte < 128:
                return value

    fields: list[tuple[int, int | bytes]] = []
    while place < len(message):
        tag, value = take(), take()
        if tag & 7 == 2:
            fields.append((tag >> 3, message[place:place + value]))
            place += value
        else:
            fields.append((tag >> 3, value))
    return fields


def encoded(fields: list[tuple[int, int | bytes]]) -> bytes:
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int) else varint(number << 3 | 2) + varint(len(value)) + value
                    for number, value in fields)


def write_xspace(path: Path, events: int) -> None:
    """The recorded sample, with the events of each line repeated a second apart."""
    def messages(fields: list[tuple[int, int | bytes]], wanted: int) -> list[list[tuple[int, int | bytes]]]:
        return [fields_of(value) for number, value in fields if number == wanted and isinstance(value, bytes)]

    planes = messages(fields_of(gzip.decompress((traces.SAMPLES / "xla-flax/host.xplane.pb.gz").read_bytes())), 1)
    repeats = events // sum(len(messages(line, 4)) for plane in planes for line in messages(plane, 3))

    def repeated(line: list[tuple[int, int | bytes]]) -> bytes:
        # Of two offsets, the later counts.
        own = [(encoded(event), next((value for number, value in event if number == 2 and isinstance(value, int)), 0)) for event in messages(line, 4)]
        return encoded([field for field in line if field[0] != 4]
                       + [(4, event + encoded([(2, offset + turn * 10**12)])) for turn in range(repeats) for event, offset in own])

    path.write_bytes(encoded([(1, encoded([field for field in plane if field[0] != 3] + [(3, repeated(line)) for line in messages(plane, 3)])) for plane in planes]))
