"""An SSH server on loopback, which runs commands in a home of its own for the holder of one key."""

import asyncio
import sys
from asyncio.subprocess import PIPE
from pathlib import Path

import asyncssh


async def serve(port, home):
    async def run(session):
        streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        child = await asyncio.create_subprocess_shell(session.command, cwd=home, **streams)
        await session.redirect(child.stdin, child.stdout, child.stderr, send_eof=False)
        status = await child.wait()
        await session.stdout.drain()
        session.exit(status)

    key = asyncssh.generate_private_key("ssh-ed25519")
    key.write_private_key("key")
    Path("known").write_bytes(b"* " + key.export_public_key())
    await asyncssh.listen(
        "127.0.0.1",
        int(port),
        server_host_keys=[key],
        authorized_client_keys=asyncssh.import_authorized_keys(key.export_public_key().decode()),
        process_factory=run,
        encoding=None,
    )
    print("listening", flush=True)
    await asyncio.Event().wait()


asyncio.run(serve(*sys.argv[1:]))
