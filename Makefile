PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
# pip compiles what it installs, but not an editable project.
COMPILE := $(BIN)/python -m compileall -q antipattern rules metrics

.PHONY: vsix demo test lint versions rules model domain-model bench bench-more

.venv/user: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(COMPILE)
	touch $@

.venv/dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(COMPILE)
	touch $@ .venv/user

demo: .venv/user
	$(BIN)/wsap scan examples --fail-on never

test: .venv/dev
	$(BIN)/pytest -q -n auto

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

versions: .venv/dev
	.ci/versions

rules: .venv/user
	$(BIN)/python -m wsap_rules.manual > docs/rules.md

domain-model: .venv/user
	$(BIN)/python -m wsap.domain.build $(DATA)

MODELS := antipattern/wsap/detectors
GRADES ?= $(DATA)/reviewed/labels.csv
GRADES_CREDIT := Model-labelled: two readings of each contract by one language model, checked by no person
PAPER_CREDIT := Labelled by Ali Ouni and colleagues: github.com/ouniali/WSantipatterns, commit d406c67

model: .venv/user
	$(BIN)/wsap train $(GRADES) --output $(MODELS)/shipped.json --credit "$(GRADES_CREDIT)"
	$(BIN)/wsap train $(DATA)/antipatterns/labels.csv --output $(MODELS)/paper.json --credit "$(PAPER_CREDIT)" \
		--selector sigf --sampler upsam --classifier lssvm-rbf

# The extension for VS Code. It is built in a copy, so that nothing that npm writes gets among the sources.
VSIX ?= dist/wsap.vsix

vsix:
	mkdir -p build/vscode $(dir $(VSIX))
	cp -R editors/vscode/. LICENSE build/vscode
	cd build/vscode && npm install --silent --ignore-scripts --no-audit --no-fund
	cd build/vscode && npx vsce package --allow-missing-repository --out $(abspath $(VSIX))

bench: .venv/user
	$(COMPILE)
	$(BIN)/python benchmarks/scan.py $(DATA)

bench-more: .venv/user
	$(COMPILE)
	$(BIN)/python benchmarks/scan_more.py $(DATA)
	$(BIN)/python benchmarks/commands.py $(DATA)
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/messages_speed.py
	$(BIN)/python benchmarks/server.py $(DATA)
