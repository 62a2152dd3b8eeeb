PYTHON ?= python3
BIN := .venv/bin
export LOGTUTOR_CONFIG ?= $(CURDIR)/config.py

.PHONY: run setup test lint migration

# Serve on this machine. Options go in ARGS: make run ARGS="--port 8080"
run: setup
	@$(BIN)/logtutor serve $(ARGS)

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Logtutor needs Python 3.14 or later: make PYTHON=python3.14" if sys.version_info < (3, 14) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check --requirement requirements.txt
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --no-deps --editable .
	@touch $@

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Draft a migration from the models, against a throwaway database: make migration NAME="Add courses"
migration:
	$(if $(NAME),,$(error Name the change: make migration NAME="Add courses"))
	@folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && \
	export LOGTUTOR_DATABASE_URL="sqlite:///$$folder/draft.sqlite" && \
	$(BIN)/alembic upgrade head && $(BIN)/alembic revision --autogenerate --message "$(NAME)"
	$(BIN)/ruff format --quiet migrations
