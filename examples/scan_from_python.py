"""List the warnings and errors in a folder of contracts: python examples/scan_from_python.py examples"""

import sys

import wsap

report = wsap.scan(sys.argv[1:])
for contract in report.contracts:
    if contract.error:
        print(contract.error)
    for finding in contract.failures:
        print(f"{finding.file}:{finding.line}: {finding.rule}: {finding.message}")
sys.exit(report.exit_status)
