import pytest

from tests.ecosystems.running.samples.go import GO_TEST, project
from tests.support.suites import codes, run_project

STARTS_ITSELF = """func TestOutput(t *testing.T) {
	said, _ := exec.Command(os.Args[0], "-test.run=Child").CombinedOutput()
	if string(said) != "PASS\\n" { t.Fatal(string(said)) }
}
func TestChild(t *testing.T) {}"""


@pytest.mark.toolchain("go")
def test_coverage_is_left_out_where_it_would_change_the_verdict(tmp_path):
    files = project(STARTS_ITSELF, imports=("os", "os/exec"))

    run = run_project(tmp_path / "shop", files, GO_TEST, coverage=True)

    assert codes(run) == ()
    assert "starts its own binary" in run.coverage.unavailable
