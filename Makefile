.PHONY: demo test quick bench tools lint lint-default windows wheel bitfiles package release-surface

# Last, so that a native tool comes first and the environment's Python shadows nothing.
export PATH := $(PATH):$(CURDIR)/.tools/bin

# The rival of the waveform benchmarks, which is outside the workspace.
WELLEN_CRATE := --manifest-path host/cli/benches/wellen/Cargo.toml
WELLEN := $(WELLEN_CRATE) --target-dir target/wellen

demo:
	cargo run --locked --profile demo --bin hsc -- demo

test: tools lint
	cargo test --locked --workspace

quick: tools lint-default
	cargo test --locked --workspace -- --skip slow_

# DuckDB is called without the Python script that its package puts in front of it.
bench: tools
	cargo build --locked --release $(WELLEN)
	WELLEN_LOAD="$(CURDIR)/target/wellen/release/wellen-load" \
	DUCKDB=$$(echo "$(CURDIR)"/.tools/lib/python*/site-packages/duckdb_cli/duckdb) \
	cargo bench --locked --workspace --bench speed -- $(BENCH)

tools:
	scripts/install-tools

lint: lint-default windows
	cargo clippy --locked -p hsc-cli -p hsc-sim --no-default-features --all-targets -- -D warnings
	cargo fmt $(WELLEN_CRATE) --check
	cargo clippy --locked $(WELLEN) -- -D warnings

lint-default: tools
	cargo fmt --all --check
	.tools/bin/ruff check --no-cache .
	.tools/bin/ruff format --no-cache --check .
	.tools/bin/mypy --strict --cache-dir target/mypy scripts constraints sim/cocotb/run.py
	.tools/bin/mypy --config-file host/python/pyproject.toml --cache-dir target/mypy \
		host/python/src/hsc host/python/tests/built_cargo.py examples/litex
	npm run --silent lint
	cargo clippy --locked --workspace --all-targets -- -D warnings

# Compiles, and neither links nor runs. scripts/install-tools leaves .tools/windows if rustup cannot help.
windows: tools
	CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="$$(test -d .tools/windows && echo --sysroot=$(CURDIR)/.tools/windows)" \
	cargo clippy --locked --workspace --target x86_64-pc-windows-msvc -- -D warnings

wheel: tools
	cd host/python && ../../.tools/bin/maturin build --release --out ../../target/wheels

bitfiles: tools
	cargo run --locked --bin hsc -- build --refresh bitfiles -o target/bitfiles

# In a used target directory, cargo verifies each crate against stale copies of its siblings.
package:
	fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && \
	CARGO_TARGET_DIR="$$fresh" cargo package --locked --workspace

# At a release: stores what later changes must keep. See host/cli/tests/it/release.
release-surface: tools
	python3 scripts/release_api.py host/cli/tests/it/release/api
	HSC_STORE_RELEASE=1 cargo test --locked --workspace --test it -- release:: pci_card_builds
