"""Faults under a class that is at work. `being_sat` checks that no acknowledged answer is lost or doubled."""

import os
from dataclasses import replace

from tests.servers import wait_until_dead

KILLS = int(os.environ.get("LOGTUTOR_TEST_KILLS", "1"))


def test_the_server_is_killed(new_exam, new_server, new_database, database_kind):
    exam = new_exam(new_database(database_kind))
    server, abandoned = new_server(exam.settings).start(), []
    with exam.being_sat(server) as students:
        for _ in range(KILLS):
            abandoned.append(exam.abandon_sitting())
            server.kill()
            server.start()
            students.carry_on()
    exam.assert_handed_in_by_a_job(abandoned)


def test_one_of_its_processes_is_killed(new_exam, new_server, new_database):
    exam = new_exam(new_database("sqlite"))
    server = new_server(exam.settings).start()
    with exam.being_sat(server) as students:
        (worker,) = server.workers
        worker.kill()
        students.carry_on()

        (replacement,) = server.workers
        server.process.kill()
        try:
            wait_until_dead([replacement])
        finally:
            if replacement.is_running():
                replacement.kill()
        server.start()
        students.carry_on()


def test_postgresql_restarts(cluster, new_exam, new_server, new_database):
    exam = new_exam(replace(new_database("sqlite"), database_url=cluster.url))
    server, abandoned = new_server(exam.settings).start(), []
    with exam.being_sat(server) as students:
        for mode in ["fast", "immediate"] * KILLS:
            abandoned.append(exam.abandon_sitting())
            cluster.stop(mode)
            students.are_told("database")
            assert server.health() == 503
            cluster.start()
            students.carry_on()
    exam.assert_handed_in_by_a_job(abandoned)
    assert server.health() == 200
    assert "  File " not in server.output


def test_the_disk_fills(disk, new_exam, new_server):
    exam = new_exam(disk.settings)
    server = new_server(exam.settings).start()
    with exam.being_sat(server) as students:
        abandoned = exam.abandon_sitting()
        with disk.full(server):
            students.are_told("disk")
        students.carry_on()
    exam.assert_handed_in_by_a_job([abandoned])
    assert "  File " not in server.output
