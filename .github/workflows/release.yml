name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux on offer, since the app needs a C library at least as new as its builder's.
          - { os: ubuntu-22.04, name: linux, cloudflared: cloudflared-linux-amd64, program: dist/Stakes/Stakes }
          - { os: macos-latest, name: macos, cloudflared: cloudflared-darwin-arm64.tgz, program: dist/Stakes.app/Contents/MacOS/Stakes }
          - { os: windows-latest, name: windows, cloudflared: cloudflared-windows-amd64.exe, program: dist/Stakes/Stakes.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Get cloudflared
        env:
          GH_TOKEN: ${{ github.token }}
          FILE: ${{ matrix.cloudflared }}
        run: |
          mkdir -p build/programs && cd build/programs
          gh release download --repo cloudflare/cloudflared --pattern "$FILE"
          case "$FILE" in
            *.tgz) tar xzf "$FILE" ;;
            *.exe) mv "$FILE" cloudflared.exe ;;
            *) install "$FILE" cloudflared ;;
          esac
          echo "$GITHUB_WORKSPACE/build/programs" >> "$GITHUB_PATH"
      - name: Build
        run: |
          python -m pip install '.[app]'
          pyinstaller --noconfirm packaging/stakes.spec
      - name: Try it
        run: python packaging/try_app.py ${{ matrix.program }}
      - name: Pack
        working-directory: dist
        run: |
          case "$RUNNER_OS" in
            Linux) tar czf Stakes-linux.tar.gz Stakes ;;
            macOS) ditto -c -k --keepParent Stakes.app Stakes-macos.zip ;;
            Windows) 7z a Stakes-windows.zip Stakes ;;
          esac
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: dist/Stakes-*

  publish:
    if: github.ref_type == 'tag'
    needs: app
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" Stakes-* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
