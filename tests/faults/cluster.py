"""A PostgreSQL of the test's own, which listens only on a socket in its folder."""

import os
import shutil
import subprocess


class Cluster:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self.url = f"postgresql://logtutor@/postgres?host={folder}"
        self._run(
            "initdb", "--username=logtutor", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )

    def start(self):
        options = f"-c listen_addresses= -c unix_socket_directories={self._folder}"
        self._run("pg_ctl", "start", "--timeout=120", "--log=log", f"--options={options}")

    def stop(self, mode):
        self._run("pg_ctl", "stop", "--timeout=120", f"--mode={mode}")

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True)
