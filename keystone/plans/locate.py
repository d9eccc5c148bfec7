"""Where plans and contracts are kept. Hooks call this, so it imports nothing heavy."""

import os

_USUAL_FOLDERS = ("", ".keystone")
_PLAN_NAMES = ("plan.md", "writing-plan.md")
_CONTRACT_NAMES = ("test_contract.md", "test-contract.md")
_TOOLS_PLANS = (
    "docs/keystone/plans/*.md",
    "specs/*/spec.md",
    ".specify/specs/*/spec.md",
    ".kiro/specs/*/requirements.md",
    "openspec/changes/*/specs/*/spec.md",
    "openspec/specs/*/spec.md",
    "docs/stories/*.md",
    "docs/sprint-artifacts/[0-9]*.md",
    "_bmad-output/implementation-artifacts/[0-9]*.md",
    "backlog/tasks/*.md",
    ".backlog/tasks/*.md",
    "features/*.feature",
    "features/*/*.feature",
    "prd.json",
    "scripts/ralph/prd.json",
    "tasks/prd-*.md",
    "docs/spec/*.md",
    "docs/specs/*.md",
    "docs/plans/*.md",
    "docs/superpowers/plans/*.md",
    "plans/*.md",
    "PLANS/*.md",
    ".planning/phases/*/*-PLAN.md",
    ".claude/plans/*.md",
    ".agent/plans/*.md",
    ".taskmaster/tasks/tasks.json",
    ".beads/issues.jsonl",
)
_NOT_PLANS = (".conformance.md", ".verification.md", "readme.md", "template.md")
MAX_LIKELY = 5
NAMED_PLANS = "plans"  # where `plan new NAME` writes
OWN_CONTRACTS = ".keystone/plans"


def split_name(root: str | os.PathLike[str], name: str) -> tuple[str, str]:
    """`FILE#PART` as the file and the task or heading in it. A file's own name may hold a `#`."""
    cuts = [len(name), *(at for at, character in enumerate(name) if character == "#")]
    cut = next((at for at in cuts if os.path.isfile(os.path.join(root, name[:at]))), len(name))
    return name[:cut], name[cut + 1 :]


def plan_file(root: str | os.PathLike[str], name: str) -> str:
    return split_name(root, name)[0]


def find_plan(root: str | os.PathLike[str], stated: str | None) -> str | None:
    return _find(root, stated, _PLAN_NAMES)


def find_contract(root: str | os.PathLike[str], stated: str | None, plan: str | None) -> str | None:
    """The one that the state names, else the plan's own, else `test_contract.md`."""
    named = filter(None, (stated, own_contract(root, plan)))
    present = (path for path in named if os.path.isfile(os.path.join(root, path)))
    return next(present, None) or _find(root, None, _CONTRACT_NAMES)


def own_contract(root: str | os.PathLike[str], plan: str | None) -> str | None:
    """Named after the plan, with a digest so that no two share it. `plan.md` has none."""
    folder, name = os.path.split(plan_file(root, plan or ""))
    if not plan or (folder in _USUAL_FOLDERS and name.lower() in _PLAN_NAMES):
        return None
    from keystone.text.digest import digest

    return f"{OWN_CONTRACTS}/{file_words(plan.replace('.md', ''))}-{digest(plan)[:6]}.md"


def file_words(text: str) -> str:
    words = "".join(each if each.isalnum() else " " for each in text.lower()).split()
    return "-".join(words)[-60:].strip("-")


def looks_like_plan(path: str) -> bool:
    from pathlib import PurePosixPath

    is_in_place = any(PurePosixPath("/", path).match(f"/{each}") for each in _TOOLS_PLANS)
    return is_in_place and not path.lower().endswith(_NOT_PLANS)


def likely_plans(root: str | os.PathLike[str]) -> tuple[str, ...]:
    """A few files from the folders that planning tools use, newest first."""
    from glob import glob

    ages = {
        path: -os.path.getmtime(os.path.join(root, path))
        for pattern in _TOOLS_PLANS
        for path in glob(pattern, root_dir=root)
        if not path.lower().endswith(_NOT_PLANS) and os.path.isfile(os.path.join(root, path))
    }
    return tuple(sorted(ages, key=lambda path: (ages[path], path))[:MAX_LIKELY])


def _find(root: str | os.PathLike[str], stated: str | None, names: tuple[str, ...]) -> str | None:
    if stated and os.path.isfile(os.path.join(root, plan_file(root, stated))):
        return stated
    for folder in _USUAL_FOLDERS:
        try:
            # In reverse, `plan.md` comes before `PLAN.md`.
            present = sorted(os.listdir(os.path.join(root, folder)), reverse=True)
        except OSError:
            continue
        paths = (
            os.path.join(folder, each) for name in names for each in present if each.lower() == name
        )
        for path in paths:
            if os.path.isfile(os.path.join(root, path)):
                return path
    return None
