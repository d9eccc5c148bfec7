"""Ruby: RSpec and minitest, Rails included."""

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
    "ruby",
    Files(
        suffixes=(".rb", ".rake", ".erb", ".gemspec"),
        manifests="Gemfile",
        dependencies="*.gemspec",
        configuration="Rakefile .rspec",
        frontend="*.erb",
        vendored="vendor",
        outputs=".bundle",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="ruby bundle rake rspec rails",
        tools=(
            Tool(Kind.TEST, "rspec", "--format --tag", r" (?:-e|--tag (?!~))", " --tag ~"),
            Tool(Kind.TEST, "rails test", selects=" -n"),
            Tool(Kind.LINT, "rubocop|standardrb", selects=" --only"),
        ),
        wrappers="bundle exec",
        task_runners="rake",
        formatters="rake .*rubocop:auto_?correct",
        rewriting_flags={"rubocop": "-a -A -x"},
        confirm=part("commands.missing_task"),
        installs="(?:bundle|gem) install",
        install_lines={"bundle": "gem install bundler"},
    ),
    Running(
        prepare=(part("runner.prepare"),),
        collect=(part("runner.collect"),),
        summaries={
            "rspec": r"(?P<text>\d+ examples?, \d+ [a-z]+.*)",
            "minitest": r"(?P<text>\d+ runs, \d+ assertions(?:, \d+ [a-z]+)+)",
        },
        stepwise="rake",
        borrowed="vendor .bundle",
        only=part("narrowing.only"),
    ),
    TestCode(
        suffixes=(".rb",),
        paths=rf"{TEST_FOLDER}|(^|/)test_[^/]*$|_(test|spec)\.rb$",
        outline=part("source.outline.outline"),
        mutation=part("mutation.syntax"),
        syntax_tree=part("source.outline.syntax_tree"),
        settings={
            r"\.rspec": part("settings.in_options"),
            r"Rakefile|(spec|rails)_helper\.rb": part("settings.in_ruby"),
        },
        options=Options(
            runners="rspec",
            leave_out="--exclude-pattern",
            keep_only="-e --example --pattern --default-path",
            expressions="--tag",
            switches="--only-failures",
        ),
        focus=rb"focus|\bf(it|describe|context|specify|example)\b",
        focus_spans_files="rspec",
    ),
    Linting(by_file="rubocop", fix_settings=".standard* standard*"),
)
