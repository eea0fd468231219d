# Pushing a tag such as v0.1.0, which must match the version in Cargo.toml, publishes a release.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Each runner is of its target's kind, so it can run what it builds.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: duelwright${{ matrix.suffix }}
      NAME: duelwright-${{ github.ref_name }}-${{ matrix.target }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
      # So that Windows needs no Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      # The scenarios and tables that are built in must be the same bytes on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Match the tag to the version
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the version in Cargo.toml is $version."
            exit 1
          fi
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --no-self-update --target "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      # Everything keeps its path, so that the README's links and commands work in the unpacked folder.
      - name: Gather
        run: |
          notice=src/systems/kerethad/orc
          mkdir -p "$NAME/$notice" "$NAME/reports"
          cp -R "target/$TARGET/release/$PROGRAM" README.md CHANGELOG.md CONTRIBUTING.md LICENSE-APACHE LICENSE-MIT docs scenarios "$NAME"
          cp "$notice/NOTICE.md" "$NAME/$notice"
          RUSTUP_TOOLCHAIN=stable .ci/notices "$TARGET" > "$NAME/THIRD-PARTY-NOTICES.txt"
          cp reports/*.png "$NAME/reports"
      - name: Smoke-test
        run: |
          duelwright="$PWD/$NAME/$PROGRAM"
          cd "$(mktemp -d)"
          test "$("$duelwright" --version)" = "duelwright ${GITHUB_REF_NAME#v}"
          "$duelwright" odds 5k3 --tn 15 --chart odds.png | grep -F '93.18%'
          test -s odds.png
          for system in sx3 kerethad senteia custom; do
            "$duelwright" init "$system.toml" --system "$system"
            "$duelwright" run "$system.toml" --trials 100000
            test -s "reports/$system/index.html"
          done
      - name: Archive
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            COPYFILE_DISABLE=1 tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: release-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  workbench:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        env:
          RUSTUP_TOOLCHAIN: stable
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          web/build
          mkdir dist site
          cp target/web/duelwright.html "dist/duelwright-$GITHUB_REF_NAME.html"
          .ci/notices wasm32-unknown-unknown > "dist/duelwright-$GITHUB_REF_NAME-html-notices.txt"
          cp dist/*.html site/index.html
          cp dist/*.txt site/THIRD-PARTY-NOTICES.txt
      - uses: actions/upload-artifact@v6
        with:
          name: release-workbench
          path: dist/*
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  # In the repository's settings, Pages must be built by Actions, and its environment must allow tags.
  page:
    needs: publish
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  publish:
    needs: [build, workbench]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: release-*
          merge-multiple: true
      - name: Publish
        run: |
          sha256sum duelwright-* > SHA256SUMS
          # The release is already there if the tag was made on GitHub's own release page.
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" duelwright-* SHA256SUMS --clobber
          else
            flags=(--verify-tag --generate-notes --title "Duelwright ${GITHUB_REF_NAME#v}")
            if [[ "$GITHUB_REF_NAME" == *-* ]]; then flags+=(--prerelease); fi
            gh release create "$GITHUB_REF_NAME" duelwright-* SHA256SUMS "${flags[@]}"
          fi
