"""Which entries of a baseline apply to each contract of a run."""

from collections.abc import Sequence
from pathlib import Path

from wsap.scanning.baselines.addresses import Address, address_of, is_gone
from wsap.scanning.baselines.storage import BaselineEntry, read_entries
from wsap.scanning.jobs import Accepted, Job, Measures
from wsap_metrics.reading.files import Files


def with_baselines(jobs: Sequence[Job[Measures]], files: Files) -> list[Job[Measures]]:
    """Each job, with what its baseline accepts."""
    accepted: dict[str, Accepted] = {}
    for baseline in dict.fromkeys(filter(None, (job.settings.baseline for job in jobs))):
        addresses = {
            job.path: address_of(job.path, job.settings.project, baseline)
            for job in jobs
            if job.settings.baseline == baseline
        }
        accepted |= _accepted_by_path(read_entries(baseline, files), addresses)
    return [job._replace(accepted=accepted.get(job.path)) for job in jobs]


def _accepted_by_path(entries: list[BaselineEntry], addresses: dict[str, Address]) -> dict[str, Accepted]:
    scanned = {address.path for address in addresses.values()}
    own: dict[str, dict[tuple[str, str], int | None]] = {}
    # The sizes by fingerprint: for each path that is not in the run, and for each file name among those.
    others: dict[str, dict[str, int | None]] = {}
    namesakes: dict[str, dict[str, int | None]] = {}
    for entry in entries:
        if entry.path in scanned:
            own.setdefault(entry.path, {})[entry.rule, entry.subject] = entry.size
        else:
            others.setdefault(entry.path, {})[entry.fingerprint] = entry.size
    for path, sizes in others.items():
        namesakes.setdefault(Path(path).name, {}).update(sizes)
    gone = {
        base: {
            key: size for path, sizes in others.items() if is_gone(base, path) for key, size in sizes.items()
        }
        for base in {address.base for address in addresses.values()}
    }

    def accepted(address: Address) -> Accepted:
        if address.path in own:
            return Accepted(own=own[address.path])
        # Outside a project, only its name shows a file to be another checkout's copy.
        in_another_checkout = None if address.in_project else namesakes.get(Path(address.path).name)
        return Accepted(moved=in_another_checkout or gone[address.base])

    return {path: accepted(address) for path, address in addresses.items()}
