"""No test framework for .NET can be installed offline, so a script leaves TRX files instead."""

from tests.support.suites import Sample

RUNNER = "dotnet"
TOOLCHAIN = ()

STAND_IN = """#!/bin/sh
folder=TestResults
for word; do
  [ "$previous" != --results-directory ] || folder=$word
  [ "$previous $word" != "--logger trx" ] || asked=yes
  previous=$word
done
sleep 0.05
[ -z "$asked" ] || [ ! -f run.xml ] || { mkdir -p "$folder" && cp run.xml "$folder/run.trx"; }
exit "$(cat status)"
"""
DOTNET_TEST = "chmod +x sdk/dotnet && ./sdk/dotnet test"
FILE = "Shop.Tests/PricesTests.cs"
RUN = """<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
<Results>%s</Results>
<TestDefinitions><UnitTest id="1">
  <TestMethod className="Shop.Tests.PricesTests+Net, Shop.Tests" name="Doubles" />
</UnitTest></TestDefinitions>
<ResultSummary outcome="%s"><RunInfos><RunInfo><Text>%s</Text></RunInfo></RunInfos></ResultSummary>
</TestRun>"""
ERROR = f"""<Output><ErrorInfo><Message>Values differ\nExpected: 4</Message>
<StackTrace>at PricesTests.Doubles() in {FILE}:line 9</StackTrace></ErrorInfo></Output>"""
NAME = "Shop.Tests.PricesTests+Net.Doubles"


def result(outcome, row="", inside=""):
    facts = f'testName="{NAME}{row}" outcome="{outcome}" duration="00:01:00.2500000"'
    return f'<UnitTestResult testId="1" {facts}>{inside}</UnitTestResult>'


def project(*results, status=0, outcome="Completed", said=""):
    files = {"sdk/dotnet": STAND_IN, FILE: "", "status": str(status)}
    return files | ({"run.xml": RUN % ("".join(results), outcome, said)} if results else {})


ROWS = f"<InnerResults>{result('Passed', '(1)')}{result('NotExecuted', '(2)')}</InnerResults>"

SAMPLES = {
    "passing": Sample(
        DOTNET_TEST,
        project(result("Passed", inside=ROWS)),
        counts=(1, 0, 1),
        tests={f"{NAME}[1]": {"groups": ("PricesTests", "Net"), "duration": 60.25}},
    ),
    "failing": Sample(
        f"{DOTNET_TEST} --collect 'XPlat Code Coverage' || true",
        project(result("Failed", inside=ERROR), status=1, outcome="Failed"),
        ("test_failed",),
        says="Doubles -- Values differ Expected: 4",
        frame=(FILE, 9),
    ),
    "all_skipped": Sample(DOTNET_TEST, project(result("NotExecuted")), ("no_tests_ran",)),
    "load_error": Sample(DOTNET_TEST, project(status=1), ("command_failed",)),
    "early_exit": Sample(
        f"{DOTNET_TEST} || true",
        project(result("Passed"), status=1, said="The active test run was aborted."),
        ("run_incomplete",),
    ),
    "one_project_does_not_build": Sample(
        f"{DOTNET_TEST} || true", project(result("Passed"), status=1), ("command_failed",)
    ),
}
