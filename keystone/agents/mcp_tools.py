"""The stages as MCP tools. Each returns what its command prints with `--json`."""

from typing import Literal

from msgspec.structs import replace

from keystone.agents.hook_health import installed_hooks
from keystone.agents.mcp_jobs import Call, Document, Jobs
from keystone.errors import UsageError
from keystone.gates import gate
from keystone.model.plans import Link, LinkKind
from keystone.project.executor import Progress
from keystone.project.project import Project
from keystone.reports.doctor import doctor_document
from keystone.reports.gate import gate_document
from keystone.reports.verify_json import verification_document
from keystone.stages import approve, briefing, diagnose, implement, plan, review, status, test_first
from keystone.stages.doctor import examine
from keystone.stages.requirements import requirements
from keystone.stages.verify.request import Request
from keystone.stages.verify.stage import verify


class Tools:
    """A method's name, parameters and docstring are what the client sees."""

    STEPS = (
        "plan_approve",
        "plan_link",
        "plan_waive",
        "test_first",
        "implement_done",
        "verify",
        "diagnose",
        "review",
        "gate",
    )

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    async def status(self, call: Call) -> Document:
        """Show the stage, the criteria, and whether the evidence is fresh."""
        return await self._jobs.run(call, lambda project, _: status.status(project))

    async def next(self, call: Call) -> Document:
        """Give the brief of the stage that is due, with the facts that it needs."""
        return await self._jobs.run(call, lambda project, _: briefing.briefing(project))

    async def requirements(self, call: Call) -> Document:
        """List what earlier work promised, with its tests."""
        return await self._jobs.run(
            call, lambda project, _: {"requirements": requirements(project)}
        )

    async def doctor(self, call: Call) -> Document:
        """Show the project's commands, and what they lack to run."""
        return await self._jobs.run(
            call,
            lambda project, _: doctor_document(examine(project, installed_hooks(project.root))),
        )

    async def plan_approve(
        self,
        call: Call,
        plan: str | None = None,
        controlled_exception: str | None = None,
        new_block: bool = False,
    ) -> Document:
        """Seal the plan's criteria. `controlled_exception` is a reason to go without test-first."""
        asked = approve.Approval(plan, controlled_exception, new_block)
        return await self._jobs.run(
            call, lambda project, tell: approve.approve(project, asked, tell), "plan approve"
        )

    async def plan_link(
        self, call: Call, criterion: str | None = None, tests: list[str] | None = None
    ) -> Document:
        """Link a criterion's id to tests. With neither, list those that lack evidence."""
        links = [Link(LinkKind.TEST, test) for test in tests or ()]

        def job(project: Project, _: Progress) -> Document:
            if bool(links) != bool(criterion):
                raise UsageError("A link needs a criterion and a test.", "Give both, or neither.")
            if criterion:
                return {"notes": plan.link(project, None, [(criterion, x) for x in links])}
            return {"unlinked": plan.gaps(project, None)}

        return await self._jobs.run(call, job)

    async def plan_waive(self, call: Call, test: str, reason: str) -> Document:
        """Accept that a test was lost or changed, or that it failed before the work began."""
        return await self._jobs.run(
            call, lambda project, _: {"notes": plan.waive(project, [test], reason)}, "plan waive"
        )

    async def test_first(self, call: Call) -> Document:
        """See each criterion's test fail, then pin it."""
        return await self._jobs.run(
            call, lambda project, tell: test_first.pin_failing_tests(project, progress=tell)
        )

    async def implement_done(self, call: Call) -> Document:
        """Claim that the criteria now hold, so that `verify` may check it."""
        return await self._jobs.run(call, lambda project, _: implement.finish_implementing(project))

    async def verify(
        self,
        call: Call,
        plan: str | None = None,
        base: str | None = None,
        evidence: dict[str, str] | None = None,
        coverage: bool = True,
        full: bool = False,
        strength: bool = False,
    ) -> Document:
        """Run the tests and map each criterion to evidence. Only the verdict `pass` means done.

        `evidence` says what you saw, by the id of a manual criterion. `full` runs all five gates.
        `strength` breaks the changed lines, and the tests must notice.
        """
        asked = Request(plan, base=base, evidence=evidence or {}, coverage=coverage, full=full)
        asked = replace(asked, strength=strength)
        return await self._jobs.run(
            call, lambda project, tell: verification_document(verify(project, asked, tell))
        )

    async def diagnose(
        self, call: Call, fault: Literal["bug", "spec", "unknown"], cause: str
    ) -> Document:
        """After a failed verify, record whether the code or the plan is at fault."""
        return await self._jobs.run(
            call, lambda project, _: diagnose.diagnose(project, diagnose.Fault(fault), cause)
        )

    async def review(
        self, call: Call, decision: Literal["approve", "reject"], note: str = ""
    ) -> Document:
        """Close verified work, or send it back. `note` is a risk, or the reason to reject."""
        decide = review.approve_review if decision == "approve" else review.reject_review
        return await self._jobs.run(
            call, lambda project, _: decide(project, note), f"review {decision}"
        )

    async def gate(
        self, call: Call, full: bool = False, base: str | None = None, strength: bool = False
    ) -> Document:
        """Run lint, typecheck, build, unit and e2e, as far as the change needs. Takes no plan."""
        asked = gate.Request(full, base=base, strength=strength, for_agent=True)
        return await self._jobs.run(
            call, lambda project, tell: gate_document(gate.run_gate(project, asked, tell))
        )
