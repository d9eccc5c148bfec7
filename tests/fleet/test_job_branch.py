import pytest

from keystone.errors import KeystoneError
from keystone.fleet.job_branch import BranchMovedError, JobBranch
from keystone.model.fleet import Job
from keystone.vcs.remote import Remote

JOB = Job("one", "plan.md", ".", "default", 0)


def test_whoever_took_the_job_last_is_the_only_one_who_can_push(make_repo):
    repo = make_repo()
    start, later = repo.commit(), repo.commit()
    first = JobBranch(Remote(repo.path, "."), JOB)
    first.push(start)
    JobBranch(Remote(repo.path, "."), JOB).push(start)
    with pytest.raises(BranchMovedError):
        first.push(later)
    assert repo.git("rev-parse", JOB.branch) == start


def test_a_persons_commit_is_never_pushed_over(make_repo):
    repo = make_repo()
    start, later = repo.commit(), repo.commit()
    branch = JobBranch(Remote(repo.path, "."), JOB)
    branch.push(start)
    assert branch.persons_commit() is None
    repo.git("switch", "-q", JOB.branch)
    with pytest.raises(KeystoneError, match="checked out"):
        branch.push(later)
    theirs = repo.commit("mine")
    with pytest.raises(BranchMovedError):
        branch.push(later)
    assert JobBranch(Remote(repo.path, "."), JOB).persons_commit() == theirs
