from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.gates.full import record_full_run, run_beside_tests
from keystone.gates.memos import stale_gate
from keystone.gates.sequence import KINDS
from keystone.project.executor import Executor
from keystone.project.project import open_project
from tests.support.gates import SHOP, config


def run_full(repo):
    project = open_project(repo.path)
    suites = resolve_suites(project.root, project.config, KINDS.values())
    executor, calls = Executor(project), []

    def tests():
        calls.append(executor.run_tests("python -m pytest", suites[0]))
        return calls

    full = run_beside_tests(executor, suites, tests)
    line = record_full_run(project, suites, full, *executor.finish())
    assert len(calls) == len(list(repo.path.glob(".keystone/runs/*/logs/*-test.log"))) == 1
    return full, line, stale_gate(project)


def test_the_callers_one_test_run_makes_a_memo_that_authorises_a_push(make_repo):
    full, line, stale = run_full(make_repo(SHOP | config(build="true")))
    assert [command.command for command in full.commands] == ["true"]
    assert line.endswith("build=t unit=t e2e=n.a") and stale == ""


def test_another_gates_failure_is_given_to_the_caller(make_repo):
    full, line, stale = run_full(make_repo(SHOP | config(typecheck="false")))
    assert [reason.code for reason in full.reasons] == ["command_failed"]
    assert line is None and "NOT VERIFIED" in stale
