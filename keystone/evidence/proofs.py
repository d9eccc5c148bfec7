"""What the answers of `--prove` mean for each criterion."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from keystone.model.receipt import CriterionResult, Met, Proof
from keystone.model.verdict import Code, Reason
from keystone.text.clean import listed


def with_proofs(
    results: Sequence[CriterionResult],
    answers: Mapping[str, Proof | str],
    kept: Collection[str],
    base: str,
) -> tuple[tuple[CriterionResult, ...], list[Reason]]:
    """The results with their proofs, and a reason if there are some that could not be had."""
    doubts = {k: why for k, why in answers.items() if not isinstance(why, Proof) and k not in kept}
    said = listed([f"{name} ({why})" for name, why in sorted(doubts.items())])
    fix = "See the logs of the scratch runs, or verify without `--prove`."
    reason = Reason(Code.RUN_INCOMPLETE, f"could not prove {said}", fix, tuple(doubts))
    proved = (_with_proof(each, answers.get(each.id), each.id in kept, base) for each in results)
    return tuple(proved), [reason] if doubts else []


def _with_proof(
    result: CriterionResult, answer: Proof | str | None, is_kept: bool, base: str
) -> CriterionResult:
    if answer is Proof.PASSES_EITHER_WAY and not is_kept:
        evidence = f"it passes on the code of {base[:12]} too: {result.evidence}"
        return replace(result, result=Met.NO_COVERAGE, evidence=evidence, proof=answer)
    proof = answer if answer is None or isinstance(answer, Proof) else Proof.UNKNOWN
    return replace(result, proof=proof)
