"""Events as each host sends them, given to the installed command."""

import json

HOSTS = ("claude", "codex", "gemini", "cursor")


def event(host, folder, session="one"):
    if host == "cursor":
        return {"conversation_id": session, "workspace_roots": [str(folder)], "status": "completed"}
    return {"session_id": session, "cwd": str(folder), "transcript_path": None}


def hook(repo, host, name, env=None, session="one", **fields):
    """The answer, or None for silence. It is started outside the project, as a host may."""
    stdin = json.dumps(event(host, repo.path, session) | fields)
    script = 'cd / && exec keystone hook "$@"'
    done = repo.run("sh", "-c", script, "sh", host, name, stdin=stdin, env=env, expect=0)
    assert done.stderr == ""
    return json.loads(done.stdout) if done.stdout else None


def edit(repo, files, **options):
    """As an agent's edit tool does it."""
    for name in files:
        call = {"tool_name": "Write", "tool_input": {"file_path": name}}
        assert hook(repo, "claude", "pre-tool", **call, **options) is None
    repo.write(files)


def refusal(repo, **options):
    """Why Claude Code's agent is sent back; None when it may stop."""
    return (hook(repo, "claude", "stop", **options) or {}).get("reason")


def files(repo):
    """Every file and folder of the project but git's own, with each file's bytes."""
    paths = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {str(p.relative_to(repo.path)): p.is_file() and p.read_bytes() for p in paths}
