"""topiclab app"""

from __future__ import annotations

import os
import socket
import subprocess
import sys

import click

from topiclab.addresses import EVERYWHERE, LOOPBACK, is_loopback
from topiclab.bundled import APP_FOLDER
from topiclab.errors import InputError
from topiclab.serving import access, policy


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="The port to listen on; else the first free from 8501.")
@click.option("--host", help="The address to listen on; else 127.0.0.1. Others need TOPICLAB_PASSWORD or --classroom.")
@click.option(
    "--classroom", is_flag=True, help="Serve a class on the local network, with a workspace for each visitor."
)
def command(port: int | None, host: str | None, classroom: bool) -> None:
    """Start the web app."""
    host = host or (EVERYWHERE if classroom else LOOPBACK)
    if not (is_loopback(host) or classroom or access.password()):
        raise InputError(
            f"On {host}, anyone who can reach this machine could read and delete your data. Set the environment "
            "variable TOPICLAB_PASSWORD, or use --classroom."
        )
    _check_address(host, port or 0)
    options: dict[str, object] = {"server.address": host, **({"server.port": port} if port else {})}
    if host != LOOPBACK:
        # Without a name to show, Streamlit would ask an outside service for this machine's address.
        options["browser.serverAddress"] = "localhost" if host in (EVERYWHERE, "::") else host
    if classroom or access.password():
        options["server.allowedHosts"] = "*"  # the gate decides
    elif host != LOOPBACK:
        options["server.allowedHosts"] = host
    if classroom:
        options |= policy.STREAMLIT_OPTIONS
    os.environ[access.CLASSROOM] = "1" if classroom else ""
    # Streamlit finds our config.toml only when it launches app.py itself.
    launch = [sys.executable, "-P", "-m", "streamlit", "run", str(APP_FOLDER / "app.py")]
    launch += [f"--{name}={value}" for name, value in options.items()]
    if os.name == "nt":
        sys.exit(subprocess.call(launch))
    os.execv(sys.executable, launch)


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(
            f"The app cannot listen there: {error.strerror}. Choose another --port, or check --host."
        ) from error
