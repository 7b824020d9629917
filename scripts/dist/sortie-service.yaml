# For nfpm. build.sh sets the variables, and runs it among the files named here.
name: sortie-service
version: ${DEB_VERSION}
version_schema: none
arch: ${DEB_ARCH}
section: games
priority: optional
maintainer: ${DEB_MAINTAINER}
homepage: https://github.com/sortie/sortie
license: MIT
description: |-
  Sortie game server as a system service
  Runs a hub under systemd as the user sortie, on TCP 4242 and UDP 5001 to 5128.
  An upgrade keeps matches running. Removal stops them.
depends:
  - sortie-server (= ${DEB_VERSION})
  - systemd
  - init-system-helpers
contents:
  - { src: sortie.service, dst: /usr/lib/systemd/system/sortie.service }
  - { src: sortie.sysusers, dst: /usr/lib/sysusers.d/sortie.conf }
  - { src: hubd.toml, dst: /etc/sortie/hubd.toml, type: config }
  - { src: copyright, dst: /usr/share/doc/sortie-service/copyright }
scripts:
  postinstall: dist/sortie-service.postinst
  preremove: dist/sortie-service.prerm
  postremove: dist/sortie-service.postrm
