"""Which entries of a baseline apply to each contract of a run."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from wsap.scanning.baselines.addresses import Address, address_of, is_gone
from wsap.scanning.baselines.storage import BaselineEntry, read_entries
from wsap.scanning.jobs import Job, Measures
from wsap.scanning.violations import EarlierViolations, Recorded
from wsap_metrics.reading.files import Files


def with_baselines(jobs: Sequence[Job[Measures]], files: Files) -> list[Job[Measures]]:
    """Each job, with what its baseline accepts."""
    accepted: dict[str, EarlierViolations] = {}
    for baseline in dict.fromkeys(filter(None, (job.settings.baseline for job in jobs))):
        addresses = {
            job.path: address_of(job.path, job.settings.project, baseline)
            for job in jobs
            if job.settings.baseline == baseline
        }
        accepted |= _accepted_by_path(read_entries(baseline, files), addresses)
    return [replace(job, accepted=accepted.get(job.path)) for job in jobs]


def _accepted_by_path(
    entries: list[BaselineEntry], addresses: dict[str, Address]
) -> dict[str, EarlierViolations]:
    scanned = {address.path for address in addresses.values()}
    own: dict[str, list[Recorded]] = {}
    # By fingerprint: for each path that is not in the run, and for each file name among those.
    others: dict[str, dict[str, Recorded]] = {}
    namesakes: dict[str, dict[str, Recorded]] = {}
    for entry in entries:
        violation = Recorded(entry.rule, entry.subject, entry.fingerprint, entry.size)
        if entry.path in scanned:
            own.setdefault(entry.path, []).append(violation)
        else:
            others.setdefault(entry.path, {})[entry.fingerprint] = violation
    for path, violations in others.items():
        namesakes.setdefault(Path(path).name, {}).update(violations)
    gone = {
        base: {
            fingerprint: violation
            for path, violations in others.items()
            if is_gone(base, path)
            for fingerprint, violation in violations.items()
        }
        for base in {address.base for address in addresses.values()}
    }

    def accepted(address: Address) -> EarlierViolations:
        if address.path in own:
            return EarlierViolations.of(own[address.path])
        # Outside a project, only its name shows a file to be another checkout's copy.
        in_another_checkout = None if address.in_project else namesakes.get(Path(address.path).name)
        return EarlierViolations(moved=in_another_checkout or gone[address.base])

    return {path: accepted(address) for path, address in addresses.items()}
