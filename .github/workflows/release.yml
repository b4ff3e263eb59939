# Publishes a release for a tag such as v0.2.0: the command for Linux, macOS and Windows, and the site that was tested.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  command:
    strategy:
      matrix:
        include:
          # musl, so that one file runs on every distribution and in any CI image.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Get a C compiler for musl, which the allocator needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy musl-tools
      - run: cargo xtask command "$TARGET"
      - name: Check that it runs, and has the tag's version
        run: |
          target/command/podcalc web/examples/first.yaml
          test "$(target/command/podcalc --version)" = "podcalc ${GITHUB_REF_NAME#v}"
      - name: Pack it
        run: |
          mkdir archives built
          cp LICENSE NOTICE target/command/podcalc* built
          cd built
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../archives/podcalc-$TARGET.zip" ./*
          else
            tar -czf "../archives/podcalc-$TARGET.tar.gz" ./*
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.target }}
          path: archives

  publish:
    needs: [test, command]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - name: Publish the archives, with their checksums
        working-directory: archives
        env:
          GH_TOKEN: ${{ github.token }}
        # test.yml keeps the site for Pages as artifact.tar.
        run: |
          mv artifact.tar podcalc-site.tar
          gzip podcalc-site.tar
          sha256sum podcalc-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" podcalc-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
