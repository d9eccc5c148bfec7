"""A CMake project's commands."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.registry import names
from keystone.model.commands import Kind
from keystone.text.patterns import regex

_LISTS = "CMakeLists.txt"
_ENABLES_TESTS = r"(?i)^[^#\n]*\b(?:enable_testing *\(|include *\( *CTest)"
_TEST_SWITCH = regex(
    r'(?im)^\s*option\s*\(\s*((?:\w+_)?(?:(?:BUILD|ENABLE|WITH)_?)?(?:UNIT_?)?TEST(?:S|ING)?)\s+"[^"]*"\s*(?:OFF|FALSE|NO|0)?\s*\)'
)
_OTHER_TESTS = regex(
    "FUZZ|CUDA|GPU|PERF|BENCH|LONG|SLOW|STRESS|INTEGRATION|INSTALL|NO_|SKIP|DISABLE"
)


def find(folder: Folder, kind: Kind) -> Found | None:
    project = folder.search(r"(?i)^\s*project *\(", _LISTS)
    tests = folder.search(_ENABLES_TESTS, _LISTS, f"*/{_LISTS}", "cmake/*.cmake")
    if not (project and tests) or kind not in (Kind.TEST, Kind.BUILD):
        return None
    # `build` may be a folder of the project's own.
    is_free = not folder.first("build/*") or folder.first(
        "build/CMakeCache.txt", "build/*/CMakeCache.txt"
    )
    place = "build" if is_free else "cmake-build"
    switches = _TEST_SWITCH.findall(folder.text(_LISTS))
    options = "".join(f" -D{name}=ON" for name in switches if not _OTHER_TESTS.search(name))
    build = f"cmake -S . -B {place}{options} && cmake --build {place}"
    others = names(lambda each: each.files.manifests.replace(_LISTS, ""))
    is_only_build = not folder.first("Makefile", *others)
    if kind is Kind.BUILD:
        return Found(build, project) if is_only_build else None
    command = f"{build} && ctest --test-dir {place} --output-on-failure"
    return Found(command, tests, last_resort=not is_only_build)
