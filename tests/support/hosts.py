"""Hosts for tests: network namespaces on a bridge, with no way to the machine's own network."""

import shutil
import subprocess
from dataclasses import dataclass

import pytest
from processes import Processes


@dataclass
class Host:
    processes: Processes
    pid: int
    """Of the process that holds its namespace."""
    address: str = ""
    port: str = ""
    """Its link's name on the bridge."""

    @property
    def entering(self):
        return ["nsenter", f"--net=/proc/{self.pid}/ns/net"]

    def start(self, *command, **options):
        return self.processes.start(*self.entering, *command, **options)

    def run(self, line):
        subprocess.run([*self.entering, *line.split()], check=True)


class Network:
    def __init__(self, processes):
        if not all(map(shutil.which, ("ip", "bridge", "unshare", "nsenter"))):
            pytest.skip("hosts in namespaces need the packages iproute2 and util-linux")
        trial = ["unshare", "--net", "ip", "link", "add", "trial", "type", "bridge"]
        if (tried := subprocess.run(trial, capture_output=True, text=True)).returncode:
            pytest.skip(f"this machine allows no network namespaces: {tried.stderr.strip()}")
        self._processes, self._count = processes, 0
        self._switch = self._namespace()
        self._switch.run("ip link add lan up type bridge")

    def host(self):
        self._count += 1
        host = self._namespace()
        host.address, host.port = f"10.77.0.{self._count}", f"port{self._count}"
        self._switch.run(f"ip link add {host.port} type veth peer name eth0 netns {host.pid}")
        self._switch.run(f"ip link set {host.port} master lan up")
        host.run(f"ip address add {host.address}/24 dev eth0")
        for line in ("link set lo up", "link set eth0 up", "route add default dev eth0"):
            host.run(f"ip {line}")
        return host

    def cut_off(self, host):
        self._switch.run(f"ip link set {host.port} nomaster")

    def reconnect(self, host):
        self._switch.run(f"ip link set {host.port} master lan")

    def keep_apart(self, *hosts):
        """They reach all other hosts, but not each other."""
        for host in hosts:
            self._switch.run(f"bridge link set dev {host.port} isolated on")

    def _namespace(self):
        holder = self._processes.start("unshare", "--net", "sh", "-c", "echo made; sleep 3600")
        holder.says("made")
        return Host(self._processes, holder.pid)
