# A tag such as v0.2.0 drafts a release with the binaries, the npm tarball and the static site.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  web:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo xtask site
      - name: Pack the site and the npm package
        run: |
          mkdir release
          tar -czf release/gradbook-site.tar.gz -C dist .
          npm pack --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: release/

  binary:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, since a binary needs a C library at least as new as its builder's.
          - { runner: ubuntu-22.04, platform: linux-x86_64 }
          - { runner: macos-14, platform: macos-arm64 }
          - { runner: windows-2022, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: target/release/gradbook${{ matrix.suffix }}
      NAME: gradbook-${{ matrix.platform }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: web
          path: target/web
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: mkdir dist && tar -xzf target/web/gradbook-site.tar.gz -C dist
      - run: cargo xtask binary
      - name: Train with it
        run: '"$BINARY" run tests/python/test_steady_loop.py'
      - name: Pack it with its notices
        run: |
          mkdir release "$NAME"
          cp -R "$BINARY" LICENSE-* NOTICE.md licenses "$NAME"
          tar -czf "release/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: release/

  draft:
    if: github.ref_type == 'tag'
    needs: [web, binary]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag -- *
        env:
          GH_TOKEN: ${{ github.token }}
