"""What a kubelet, containerd, runc and Linux do with pods: the cgroups and allocatable suites."""

import sys
from collections.abc import Iterator

from kubelet.answer import answer
from kubelet.emulator import Guest
from kubelet.plan import Question, batches, scenario
from lab.cases import Answer, Case, Unanswerable
from lab.releases import Release


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    questions = []
    for case in cases:
        try:
            questions.append(Question.of(case))
        except Unanswerable as error:
            yield case, error
    for machine in dict.fromkeys(question.machine for question in questions):
        with Guest(release, machine) as guest:
            for batch in batches([question for question in questions if question.machine == machine]):
                print(f"Starting the kubelet for {batch[0].case.name} and {len(batch) - 1} more", file=sys.stderr)
                reading = guest.run(scenario(batch))
                yield from ((question.case, answer(question, reading)) for question in batch)
