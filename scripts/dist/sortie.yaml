# For nfpm. build.sh sets the variables, and runs it among the files named here.
name: sortie
version: ${DEB_VERSION}
version_schema: none
arch: ${DEB_ARCH}
section: games
priority: optional
maintainer: ${DEB_MAINTAINER}
homepage: https://github.com/sortie/sortie
license: MIT
description: |-
  arcade and board games to play alone or on a Sortie hub
  The desktop client. It hosts a game with the programs of sortie-server, and
  needs no service for that.
depends:
  - sortie-server (= ${DEB_VERSION})
  - ${NEEDS_LIBC}
  - ${NEEDS_SDL}
contents:
  - { src: sortie, dst: /usr/bin/sortie }
  - { src: dist/sortie.desktop, dst: /usr/share/applications/sortie.desktop }
  - { src: dist/sortie.svg, dst: /usr/share/icons/hicolor/scalable/apps/sortie.svg }
  - { src: doc, dst: /usr/share/doc/sortie, type: tree }
  - { src: copyright, dst: /usr/share/doc/sortie/copyright }
