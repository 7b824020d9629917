# For nfpm. build.sh sets the variables, and runs it among the files named here.
name: sortie-server
version: ${DEB_VERSION}
version_schema: none
arch: ${DEB_ARCH}
section: games
priority: optional
maintainer: ${DEB_MAINTAINER}
homepage: https://github.com/sortie/sortie
license: MIT
description: |-
  multiplayer game server whose matches survive a crash
  Each room is a process of its own, and a match outlasts the crash, restart or
  upgrade of its room or of the hub. This package has the programs hubd, roomd,
  hubctl and sortie-bot. To run a hub at each boot, install sortie-service.
suggests:
  - sortie-service
contents:
  - { src: bin/*, dst: /usr/bin/ }
  - { src: share/doc/sortie-server, dst: /usr/share/doc/sortie-server, type: tree }
  - { src: copyright, dst: /usr/share/doc/sortie-server/copyright }
