"""Python: pytest and unittest, run plainly or by uv, Poetry and their like."""

from keystone.ecosystems.protocol import (
    TEST_FOLDER,
    Commands,
    Ecosystem,
    Files,
    Linting,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

ECOSYSTEM = Ecosystem(
    "python",
    Files(
        suffixes=(".py", ".pyi", ".pyx"),
        manifests="pyproject.toml setup.py setup.cfg requirements*.txt Pipfile",
        dependencies="*requirements*.txt *requirements*.in constraints*.txt **/requirements/*.txt"
        " environment.y*ml",
        configuration="ruff.toml .ruff.toml .flake8 noxfile.py",
        entry_points="__main__.py manage.py wsgi.py asgi.py",
        frontend="*.jinja",
        caches="__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis",
        installed=".venv .tox .coverage",
        installed_sign="pyvenv.cfg",
        vendored="site-packages",
        outputs="htmlcov .nox",
        generated=".pyc .egg-info",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="python pytest mypy uv poetry tox nox",
        tools=(
            Tool(
                Kind.TEST,
                r"py\.?test",
                "-n -m -c -p -o -W --cov --cov-report --tb --ignore --dist",
                selects=r" (?:-k|-m (?!not ))",
                excludes=r" (?:-m not |--ignore|--deselect)",
            ),
            Tool(Kind.TEST, r"unittest(?: discover)?", "-p -t", selects=" -k"),
            Tool(
                Kind.TEST,
                r"(?:(?:python )?(?:\./)?manage\.py|django(?:-admin)?) test",
                selects=" (?:-k|--tag)",
            ),
            Tool(Kind.TEST, r"hatch test"),
            Tool(Kind.TEST, r"tox(?= $)"),
            Tool(Kind.LINT, "ruff check|flake8|pylint", selects=" --(?:select|exit-zero)"),
            Tool(Kind.TYPECHECK, "mypy", needs=r"^mypy$| [^-]"),
            Tool(Kind.TYPECHECK, "(?:based)?pyright|ty check|pyrefly check"),
            Tool(Kind.BUILD, "(?:uv|poetry|hatch) build"),
        ),
        needs_manifest=False,
        signs="pytest.ini manage.py",
        aliases={r"(?:python|pypy)[\d.]*": "python"},
        wrappers="uvx|python -m|(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|pipx|conda|coverage) run",
        wrapper_options="--with --with-requirements --python --extra --group --only-group --from"
        " --project --directory --source --rcfile",
        search_paths="PYTHONPATH= VIRTUAL_ENV= UV_ POETRY_ PYENV_",
        task_runners="poe|invoke|inv|nox -s|tox -e|(?:hatch|pdm|pixi|rye) run",
        formatters="(?:black|isort|pyupgrade|ruff format)(?: |$)",
        rewriting_flags={"autopep8 autoflake yapf": "-i --in-place"},
        builds={
            "python3? -m build": "{command} --outdir {scratch}",
            "uv build": "{command} --out-dir {scratch}",
        },
        confirm=part("tools.missing_python_tool"),
        installs=r"(?:uv )?pip3? install|(?:uv|pdm|rye) (?:sync|venv)|venv|virtualenv"
        r"|(?:poetry|pipenv|pdm) install|mypy .*--install-types",
        install_lines={
            **{name: f"pipx install {name}" for name in ("uv", "poetry", "pdm", "hatch", "tox")},
            **{
                name: f"pip install {name}"
                for name in ("pytest", "ruff", "flake8", "mypy", "pyright")
            },
        },
        includes=part("suite_command.includes"),
        tasks=part("tox.tasks"),
    ),
    Running(
        prepare=(part("runner.prepare"),),
        collect=(part("runner.collect"),),
        read_console=part("console.read_console"),
        unseen=r"\b(?:tox|nox|hatch|PYTHONPATH|nose2|xmlrunner)\b|\bpython[\d.]* +-\w*[IES]",
        stepwise="tox nox",
        not_installed=r"python[\d.]*: No module named \S+$|Failed to spawn: |^Command not found: "
        r"|pyenv: \S+: command not found",
        noise="Traceback |raise ",
        variables={"PYTHONDONTWRITEBYTECODE": "1", "UV_NO_SYNC": "1"},
        withheld="PYTEST_CURRENT_TEST PYTEST_XDIST_WORKER",
        environment=part("environment.own_python"),
        survey=part("environment.survey"),
        in_copy=part("environment.in_copy"),
        narrows=r"py\.?test|unittest",
        select=part("affected.select"),
        only=part("narrowing.only"),
        packaging="setup.py conf.py",
        runs_documents=r"doctest[-_]glob|\b(?:sybil|mktestdocs|markdown[-_]docs|pytest[-_]examples)\b",
    ),
    TestCode(
        suffixes=(".py",),
        paths=rf"{TEST_FOLDER}"
        r"|(^|/)(test_[^/]*|test[A-Z0-9][^/]*|tests?|conftest|[^/]*_(tests?|spec))\.py$",
        outline=part("source.outline.outline"),
        syntax_tree=part("source.tree.syntax_tree"),
        mutation=part("mutation.syntax"),
        settings={
            r"pyproject\.toml|\.?pytest\.toml": part("settings.in_toml"),
            r"\.?pytest\.ini|tox\.ini|setup\.cfg": part("settings.in_ini"),
            r"conftest\.py": part("settings.in_conftest"),
        },
        options=Options(
            runners="pytest py.test unittest",
            leave_out="--ignore --ignore-glob --deselect",
            expressions="-k -m",
            switches="--lf --last-failed",
            take_a_file="-c -p --cov",
        ),
        fixtures="conftest.py",
        loose_tests="test|spec|check",
        without_change=part("environment.without_change"),
    ),
    Linting(
        by_file="flake8",
        fix_settings="ruff.toml .ruff.toml",
        obeys_fix="ruff check",
        crashes=r"Traceback \(most recent call last\)|ruff failed",
    ),
)
