"""A change to a project, made and judged in memory."""

from keystone.ecosystems.sources.read import may_hold_tests
from keystone.ecosystems.sources.settings.read import may_hold_settings, parse_settings
from keystone.evidence.baseline.compare import compare
from keystone.gates.baseline import diff_of, is_product_code
from keystone.model.baseline import Baseline, Terms, Today
from tests.support.sources import parsed, suite_run


def edited(files, *edits):
    """An edit is (path, old text, new text), (path, whole text), or (path,) to delete it."""
    files = dict(files)
    for path, *texts in edits:
        if len(texts) == 2:
            assert texts[0] in files[path], f"{texts[0]!r} is not in {path}"
            files[path] = files[path].replace(*texts)
        elif texts:
            files[path] = texts[0]
        else:
            del files[path]
    return files


def compared(before, *edits, old_run=None, ran=None, **terms):
    """Unless told which `ran`, every test that is left runs and passes."""
    after = edited(before, *edits)
    earlier, later = (parsed({x: y[x] for x in y if may_hold_tests(x)}) for y in (before, after))
    then, now = ({path: text.encode() for path, text in x.items()} for x in (before, after))
    changed = {x: (then.get(x), now.get(x)) for x in then | now if then.get(x) != now.get(x)}
    diff = diff_of(changed, earlier, later, lambda: {x: now[x] for x in now if is_product_code(x)})
    run = suite_run(*(ran or [test.key for file in later for test in file.tests]))
    today = Today(later, (run,), _settings(now), diff, old_run)
    return compare(Baseline("base", earlier, settings=_settings(then)), today, Terms(**terms))


def kinds(comparison):
    return [x.code for x in comparison.reasons] + [x.kind for x in comparison.findings]


def _settings(files):
    paths = filter(may_hold_settings, files)
    return tuple(each for path in paths for each in parse_settings(path, files[path]))
