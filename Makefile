.PHONY: demo test tools lint package

demo:
	cargo run --locked --bin hsc -- demo

test: tools lint
	cargo test --locked --workspace

tools:
	scripts/install-tools

lint: tools
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p hsc-cli -p hsc-sim --no-default-features --all-targets -- -D warnings

# In a used target directory, cargo verifies each crate against stale copies of its siblings.
package:
	fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && \
	CARGO_TARGET_DIR="$$fresh" cargo package --locked --workspace
